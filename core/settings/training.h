#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// The fewest files that give each of a node's GPUs a batch of its own.
std::uint64_t filesOfOneStep(const WorkloadSettings& training);

/// Whether it is training whose GPUs wait for those of all other nodes.
bool meetsAcrossNodes(const WorkloadSettings& settings);
/// The same work with each node on its own: what it comes to on one node, or where the nodes cannot link.
WorkloadSettings uncoupled(const WorkloadSettings& settings);

/// The writes that each GPU keeps in flight for a checkpoint.
inline constexpr std::uint32_t checkpointDepth = 4;

/// Whether reads land in host memory and are then copied to a real GPU. Each reader then has two buffers, and reads
/// into one while the other is copied.
bool copiesToRealGpus(const WorkloadSettings& training);
/// The loader's slots come first: one for each reader, GPU by GPU, and then any second ones. Those of checkpoints
/// follow.
std::uint32_t loaderSlots(const WorkloadSettings& training);
std::uint32_t gpuOfSlot(const WorkloadSettings& training, std::uint32_t slot);

} // namespace fg
