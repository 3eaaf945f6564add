#pragma once

#include "core/conduct/cluster.h"
#include "core/plan/schedule.h"

namespace fg {

/// The nodes that any of these runs uses.
NodeSet nodesUsedBy(const Plan& plan, std::span<const PlannedRun> runs);

/// Has the nodes try what these runs will need of each candidate. Throws Cancelled.
std::vector<Finding> checkRuns(Cluster& cluster, std::span<const PlannedRun> runs, const Conduct& conduct);

} // namespace fg
