#pragma once

#include "core/plan/schedule.h"

#include <set>

namespace fg {

/// What one node runs in one workspace of a candidate.
struct Duties {
    /// A trace is there for each number of nodes that share it. Other kinds have 0.
    std::set<std::pair<std::size_t, std::size_t>> workloads;
    std::set<std::uint64_t> nodeCounts;
    Bytes scratch;
    bool needsSharedPath = false;
};

/// For each node that runs anything there.
std::map<std::size_t, Duties> dutiesByNode(const Plan& plan, std::span<const PlannedRun> runs, std::size_t candidate,
                                           std::size_t stream);

} // namespace fg
