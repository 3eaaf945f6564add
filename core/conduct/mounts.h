#pragma once

#include "core/conduct/cluster.h"
#include "core/conduct/reporting.h"

namespace fg {

/// A mount that has gone leaves the boot disk in its place. So just before a run writes anything, its nodes look at
/// what is mounted at the candidate's path, and at their scratch if it uses `localDisks`. Each that finds something
/// other than in `checked` gets a problem. Throws Cancelled.
void requireSameMounts(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate, bool localDisks,
                       std::span<const Finding> checked, Tracker& tracker, NodeProblems& problems);

} // namespace fg
