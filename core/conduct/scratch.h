#pragma once

#include "core/conduct/cluster.h"

namespace fg {

/// Ends what the nodes are doing on the candidate and removes their scratch, also after a stop. `localDisks` says
/// whether there is any on those too. Returns a line for each failure.
std::vector<std::string> removeScratch(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate,
                                       bool localDisks, const std::function<void(const wire::Progress&)>& onProgress);

} // namespace fg
