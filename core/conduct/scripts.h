#pragma once

#include "core/conduct/cluster.h"
#include "core/conduct/reporting.h"

namespace fg {

/// Gives each node its part of a trace, for the next Prepare of the candidate's stream. Throws Cancelled.
void sendScripts(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate, const NamedWorkload& stream,
                 Tracker& tracker, NodeProblems& problems);

} // namespace fg
