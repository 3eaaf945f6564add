#pragma once

#include "core/analysis/decision/requirement_scope.h"

namespace fg {

/// A requirement with the runs that define its test.
struct Clause {
    Requirement requirement;
    /// Each has its set, which was not shrunk.
    std::vector<Case> cases;
};

/// A plan that runs exactly the clauses' workloads and holds their requirements. It lacks nodes and a candidate.
std::string acceptancePlan(std::span<const Clause> clauses, std::size_t repeats);

} // namespace fg
