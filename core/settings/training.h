#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// The fewest files that give each of a node's GPUs a batch of its own.
std::uint64_t filesOfOneStep(const WorkloadSettings& training);

/// Whether it is training whose GPUs wait for those of all other nodes.
bool meetsAcrossNodes(const WorkloadSettings& settings);
/// The same work with each node on its own: what it comes to on one node, or where the nodes cannot link.
WorkloadSettings uncoupled(const WorkloadSettings& settings);

} // namespace fg
