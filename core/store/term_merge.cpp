#include "core/store/term_merge.h"

#include "core/store/term_rows.h"
#include "core/terms/identity.h"
#include "core/terms/money.h"
#include "core/terms/values.h"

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
bool shareCurrency(const Terms& theirs, const Terms& ours)
{
    const auto currency = [](const Term& each) {
        const std::string known = currencyOf(each.text("currency"));
        return known.empty() ? each.text("currency") : known;
    };
    const Term cost = termIn(theirs, "cost");
    Term ourCost = termIn(ours, "cost");
    const bool agree = mayBeSameCurrency(currency(cost), currency(ourCost));
    ourCost.values["currency"] = cost.text("currency");
    return agree && fitsCurrencyOf(cost, ours) && fitsCurrencyOf(ourCost, {});
}

bool isOfMoney(const Term& term, const std::string& name)
{
    const TermKey* key = termKey(term, name);
    return key != nullptr && (key->type == TermType::Money || name == "currency");
}

bool hasMoney(const Term& term)
{
    return std::ranges::any_of(term.values, [&](const auto& value) { return isOfMoney(term, value.first); });
}

/// With the keys that only `theirs` has, unless the two do not make a sound term.
Term filled(const Term& own, const Term& theirs, bool withMoney)
{
    Term both = own;
    for (const auto& value : theirs.values) {
        if (withMoney || !isOfMoney(theirs, value.first)) {
            both.values.insert(value);
        }
    }
    try {
        checkValues(both);
        return both;
    } catch (const BadTerm&) {
        return own;
    }
}

/// Whether `own` lacks or contradicts something that `theirs` says.
bool fallsShortOf(const Term& own, Term theirs)
{
    if (identityOf(own) == identityOf(theirs)) {
        theirs.values.insert(own.values.begin(), own.values.end());
    }
    return !saysTheSame(own, theirs);
}

void mergeInto(Database& into, const Term& own, const Term& theirs, bool withMoney, MergeOutcome& outcome)
{
    // A requirement is evidence of what was asked for, and when, so it stays as it was written.
    const bool takesKeys = own.table != "requirement" && identityOf(own) == identityOf(theirs);
    Term term = takesKeys ? filled(own, theirs, withMoney) : own;
    // It dates from when either first said all of it, or else from the later part.
    const bool isOurs = saysTheSame(term, own);
    const bool isTheirs = saysTheSame(term, theirs);
    if (isOurs ? isTheirs && theirs.setAt < own.setAt : isTheirs || theirs.setAt > own.setAt) {
        term.setAt = theirs.setAt;
        term.lastRun = theirs.lastRun;
    }
    if (term != own) {
        insertTerm(into, term);
    }
    outcome.terms += term.values != own.values ? 1 : 0;
    if (fallsShortOf(term, theirs)) {
        outcome.termsKept.push_back(describe(own));
    }
}

/// Finds the term here that stands for one of the other evaluation.
class Counterparts {
public:
    explicit Counterparts(const Terms& ours) : ours_(ours)
    {
        for (const Term& term : ours) {
            byIdentity_.emplace(identityOf(term), &term);
        }
    }

    [[nodiscard]] const Term* of(const Term& term) const
    {
        if (const auto twin = byIdentity_.find(identityOf(term)); twin != byIdentity_.end()) {
            return twin->second;
        }
        const auto relative = std::ranges::find(ours_, term.id, &Term::id);
        return relative != ours_.end() ? &*relative : nullptr;
    }

private:
    const Terms& ours_;
    std::map<std::string, const Term*> byIdentity_;
};

} // namespace

void mergeTerms(Database& into, const Terms& theirs, std::span<const Run> runs, const std::map<RunId, RunId>& ids,
                MergeOutcome& outcome)
{
    const Terms ours = selectTerms(into);
    const Counterparts counterparts(ours);
    const bool isOneCurrency = shareCurrency(theirs, ours);
    for (Term term : theirs) {
        term.lastRun = lastRunHere(term, runs, ids);
        const bool moneyFits = !hasMoney(term) || (isOneCurrency && fitsCurrencyOf(term, ours));
        if (const Term* own = counterparts.of(term)) {
            mergeInto(into, *own, term, moneyFits, outcome);
        } else if (moneyFits) {
            insertTerm(into, term);
            ++outcome.terms;
        } else {
            ++outcome.termsInOtherCurrency;
        }
    }
}

void mergePlannedTerms(Database& into, const TermState& theirs)
{
    TermState state = selectTermState(into);
    const Counterparts counterparts(state.terms);
    const std::size_t known = state.planned.size();
    for (const auto& [title, terms] : theirs.planned) {
        if (state.planned.contains(title)) {
            continue;
        }
        for (Term said : terms) {
            // One that was removed there stays removed. One that was left out here must be new to its plan.
            if (const auto term = std::ranges::find(theirs.terms, said.id, &Term::id); term != theirs.terms.end()) {
                const Term* own = counterparts.of(*term);
                if (own == nullptr) {
                    continue;
                }
                said.id = own->id;
            }
            state.planned[title].push_back(std::move(said));
        }
    }
    if (state.planned.size() != known) {
        storePlannedTerms(into, state);
    }
}

} // namespace fg
