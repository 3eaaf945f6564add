#include "core/store/plan_terms.h"

#include "core/measure/hash.h"
#include "core/store/amendment.h"
#include "core/store/term_rows.h"
#include "core/terms/identity.h"
#include "core/terms/money.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// The plan and the evaluation are each sound alone.
void requireFit(std::span<const TermChange> changes, const Terms& terms, const std::filesystem::path& evaluation)
{
    for (const TermChange& change : changes) {
        try {
            if (change.after) {
                checkCurrency(*change.after, terms);
            }
            if (!change.before && termsIn(terms, change.after->table).size() > mostTermsPerTable) {
                throw BadInput(fmt::format("it would have more than {} of that kind, which is the limit. Remove some.",
                                           mostTermsPerTable));
            }
        } catch (const BadInput& problem) {
            throw BadInput(fmt::format("cannot take {} into {}: {}", describe(*change.after), evaluation.string(),
                                       problem.what()));
        }
    }
}

/// All of the plan's, in its order, as the first is the baseline.
void addCandidatesIfNamed(Database& database, const PlanTerms& plan)
{
    const auto namesNewOne = [&](const Term& term) {
        return term.values.contains("candidate") &&
               database.number("SELECT count(*) FROM candidate WHERE name = ?", term.text("candidate")) == 0;
    };
    if (std::ranges::any_of(plan.terms, namesNewOne)) {
        for (const std::string& name : plan.candidates) {
            database.run("INSERT OR IGNORE INTO candidate (name) VALUES (?)", name);
        }
    }
}

} // namespace

std::vector<TermChange> previewPlanTerms(const std::filesystem::path& evaluation, const PlanTerms& plan)
{
    const TermState state = readTermState(evaluation);
    return changesBetween(state.terms, reconciled(state, plan, randomUuid).terms);
}

std::vector<TermChange> storePlanTerms(const std::filesystem::path& evaluation, const PlanTerms& plan,
                                       const std::string& text)
{
    if (const TermState seen = readTermState(evaluation); reconciled(seen, plan, randomUuid) == seen) {
        return {};
    }
    Amendment amendment(evaluation);
    Database& database = amendment.database();
    const TermState before = selectTermState(database);
    const TermState after = reconciled(before, plan, randomUuid);
    std::vector<TermChange> changes = changesBetween(before.terms, after.terms);
    requireFit(changes, after.terms, evaluation);
    for (TermChange& change : changes) {
        if (change.after) {
            change.after = stamped(database, *change.after, change.before ? &*change.before : nullptr);
            insertTerm(database, *change.after);
        } else {
            deleteTerm(database, change.before->id);
        }
    }
    storePlannedTerms(database, after);
    addCandidatesIfNamed(database, plan);
    if (!text.empty()) {
        database.run("INSERT OR IGNORE INTO plan (text) VALUES (?)", text);
        database.run("UPDATE evaluation SET plan = (SELECT id FROM plan WHERE text = ?)", text);
    }
    amendment.commit();
    return changes;
}

} // namespace fg
