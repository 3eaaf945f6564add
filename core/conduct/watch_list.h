#pragma once

#include "core/conduct/cluster.h"
#include "core/plan/schedule.h"

namespace fg {

/// One node that is watched during a run.
struct WatchOrder {
    std::size_t node = 0;
    /// It runs a workload of the run.
    bool isOwn = false;
    /// It is there only for its endpoints.
    bool onlyReads = false;
    /// Without its id and its times.
    wire::Watch watch;
};

/// The run's own nodes, in their order, then the candidate's servers and those who read endpoints.
std::vector<WatchOrder> watchListOf(const Plan& plan, std::size_t candidate, const NodeSet& own);

/// The nodes that these runs watch, and could do without.
NodeSet nodesOnlyWatchedBy(const Plan& plan, std::span<const PlannedRun> runs);

/// A line for those of them that the cluster lacks.
std::vector<std::string> unwatchedWarnings(const Cluster& cluster);

} // namespace fg
