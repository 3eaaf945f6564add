#include "app/window/work/term_filing.h"

#include "app/window/work/plan_reading.h"
#include "core/analysis/decision/precedence.h"
#include "core/conduct/terms.h"
#include "core/measure/text.h"
#include "core/query/snapshot.h"
#include "core/store/amendment.h"
#include "core/store/terms.h"

#include <algorithm>

namespace fg {
namespace {

bool isThere(const std::filesystem::path& evaluation)
{
    std::error_code unknown;
    return std::filesystem::exists(evaluation, unknown);
}

std::string obstacleIn(const std::filesystem::path& evaluation)
{
    try {
        requireWritable(evaluation);
    } catch (const BadInput& error) {
        return error.what();
    }
    return {};
}

std::size_t changesIn(const OpenPlan& plan, const std::filesystem::path& evaluation)
{
    try {
        return termChangesIn(plan.plan, evaluation, plan.file);
    } catch (const BadInput&) {
        // Something in the plan does not fit. That must not hide the evaluation's terms, and taking it in says what.
        return 1;
    }
}

std::vector<std::string> setInAdvanceIn(const std::filesystem::path& evaluation, const Terms& terms)
{
    std::vector<std::string> ids;
    if (const std::vector<Requirement> requirements = requirementsIn(terms); !requirements.empty()) {
        const Snapshot snapshot(evaluation);
        for (const Requirement& requirement : requirements) {
            if (wasSetBeforeAny(requirement, snapshot.sets)) {
                ids.push_back(requirement.term.id);
            }
        }
    }
    return ids;
}

} // namespace

bool TermPlace::holds(const Term& term) const
{
    if (term.table != table || !id.empty()) {
        return term.table == table && term.id == id;
    }
    return std::ranges::all_of(fixed, [&](const auto& entry) {
        const auto& [key, value] = entry;
        return key == "candidate" ? term.text(key) == value : lowerCase(term.text(key)) == lowerCase(value);
    });
}

Term TermPlace::in(const Terms& terms) const
{
    const auto found = std::ranges::find_if(terms, [this](const Term& term) { return holds(term); });
    return found != terms.end() ? *found : Term{.table = table, .values = fixed, .id = id};
}

bool TermPlace::isEmptied(const Term& term) const
{
    // A name is something to keep.
    return id.empty() && !fixed.contains("name") && term.values.size() == fixed.size();
}

Term changedBy(Term term, const TermValues& changes)
{
    for (const auto& [key, value] : changes) {
        if (value.empty()) {
            term.values.erase(key);
        } else {
            term.values[key] = value;
        }
    }
    return term;
}

TermShelf readShelf(const std::filesystem::path& evaluation, const OpenPlan* plan)
{
    TermShelf shelf;
    if (isThere(evaluation)) {
        shelf = {.terms = termsOf(evaluation), .obstacle = obstacleIn(evaluation)};
        shelf.setInAdvance = setInAdvanceIn(evaluation, shelf.terms);
    } else if (plan == nullptr) {
        shelf.obstacle = "there is no evaluation to keep this in. Open one, or open a plan.";
    }
    shelf.planChanges = plan != nullptr ? changesIn(*plan, evaluation) : 0;
    return shelf;
}

void fileChanges(const std::filesystem::path& evaluation, const OpenPlan* plan, const TermPlace& place,
                 const TermValues& changes, const TermNames& names)
{
    if (plan != nullptr && !isThere(evaluation)) {
        takeInTerms(plan->plan, evaluation, plan->file);
    }
    const Term term = changedBy(place.in(termsOf(evaluation)), changes);
    if (place.isEmptied(term)) {
        removeFiled(evaluation, place);
    } else {
        checkTerm(term, names);
        saveTerm(evaluation, term);
    }
}

void removeFiled(const std::filesystem::path& evaluation, const TermPlace& place)
{
    const Terms terms = isThere(evaluation) ? termsOf(evaluation) : Terms{};
    const TermPlace ratings{.table = "rating", .fixed = {{"feature", place.in(terms).text("name")}}};
    for (const Term& term : terms) {
        if (place.holds(term) || (place.table == "feature" && ratings.holds(term))) {
            removeTerm(evaluation, term.id);
        }
    }
}

} // namespace fg
