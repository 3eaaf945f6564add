#pragma once

#include "core/terms/term.h"

#include <functional>

// How a plan's terms get into an evaluation whose terms are also edited directly.
namespace fg {

/// What a plan, or a file of only terms, says now.
struct PlanTerms {
    /// By which the plan is known again.
    std::string title;
    /// The plan's. It has no say on the terms of any other.
    std::vector<std::string> candidates;
    /// An Image that holds the name of a file, which was not found, counts as unchanged.
    Terms terms;
};

struct TermState {
    Terms terms;
    /// What each plan last said, by its title. Each has the id of the term that it went into.
    std::map<std::string, Terms> planned;

    bool operator==(const TermState&) const = default;
};

/// A three-way merge, key by key: what the plan has changed or dropped since it last spoke follows it, and all else
/// stays. Times are left as they were.
TermState reconciled(TermState state, const PlanTerms& plan, const std::function<std::string()>& newId);

/// A sentence for each term or key that the plan drops, and that stays because another plan has it too.
std::vector<std::string> keptByOtherPlans(const TermState& state, const PlanTerms& plan);

/// `before` is empty for a term that was added, and `after` for one that was removed.
struct TermChange {
    std::optional<Term> before;
    std::optional<Term> after;
};

/// By id.
std::vector<TermChange> changesBetween(const Terms& before, const Terms& after);
/// `Changed [cost]: years from "3" to "5".`
std::string describe(const TermChange& change);

} // namespace fg
