#pragma once

#include "core/conduct/cluster.h"
#include "core/conduct/reporting.h"
#include "core/plan/schedule.h"

namespace fg {

/// Links the prepared nodes of each stream whose steps meet across nodes. Where they cannot link, the stream goes on
/// uncoupled, and `run` gets the settings, the fingerprint and the facts that say so. Only a node that is lost is among
/// the `problems`. Throws Cancelled.
void linkNodes(Cluster& cluster, const PlannedRun& planned, Run& run, Tracker& tracker, NodeProblems& problems);

} // namespace fg
