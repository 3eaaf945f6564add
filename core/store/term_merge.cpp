#include "core/store/term_merge.h"

#include "core/store/term_rows.h"
#include "core/terms/identity.h"
#include "core/terms/money.h"

#include <algorithm>

namespace fg {
namespace {

/// A term's last run matters only where the clock would say that a run came after the term, and it did not. All other
/// runs are left to the clock, so that this evaluation's own do not count as earlier for having lower numbers.
RunId lastRunHere(const Term& term, std::span<const Run> runs, const std::map<RunId, RunId>& ids)
{
    RunId last = 0;
    for (const Run& run : runs) {
        if (run.id <= term.lastRun && run.startedAt >= term.setAt && ids.contains(run.id)) {
            last = std::max(last, ids.at(run.id));
        }
    }
    return last;
}

bool fitsCurrencyOf(const Term& term, const Terms& terms)
{
    try {
        checkCurrency(term, terms);
        return true;
    } catch (const BadTerm&) {
        return false;
    }
}

/// An amount without a sign is in the currency of its evaluation's [cost].
bool hasForeignAmounts(const Term& term, const Terms& theirs, const Terms& ours)
{
    const TermTable* table = termTable(term.table);
    const auto isAmount = [&](const TermKey& key) {
        return key.type == TermType::Money && term.values.contains(key.name);
    };
    const Term cost = termIn(theirs, "cost");
    const auto currency = [](const Term& each) { return currencyOf(each.text("currency")); };
    return table != nullptr && std::ranges::any_of(table->keys, isAmount) &&
           !(mayBeSameCurrency(currency(cost), currency(termIn(ours, "cost"))) && fitsCurrencyOf(cost, ours));
}

} // namespace

void mergeTerms(Database& into, const Terms& theirs, std::span<const Run> runs, const std::map<RunId, RunId>& ids,
                MergeOutcome& outcome)
{
    const Terms ours = selectTerms(into);
    std::map<std::string, const Term*> byIdentity;
    for (const Term& term : ours) {
        byIdentity.emplace(identityOf(term), &term);
    }
    for (Term term : theirs) {
        term.lastRun = lastRunHere(term, runs, ids);
        const auto twin = byIdentity.find(identityOf(term));
        const auto relative = std::ranges::find(ours, term.id, &Term::id);
        const Term* own = relative != ours.end() ? &*relative : nullptr;
        own = twin != byIdentity.end() ? twin->second : own;
        if (own == nullptr && fitsCurrencyOf(term, ours) && !hasForeignAmounts(term, theirs, ours)) {
            insertTerm(into, term);
            ++outcome.terms;
        } else if (own == nullptr) {
            ++outcome.termsInOtherCurrency;
        } else if (!saysTheSame(term, *own)) {
            outcome.termsKept.push_back(describe(*own));
        } else if (term.setAt < own->setAt) {
            into.run("UPDATE term SET set_at = ?, last_run = ? WHERE uuid = ?", term.setAt, term.lastRun, own->id);
        }
    }
}

} // namespace fg
