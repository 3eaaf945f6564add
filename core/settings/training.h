#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// The fewest files that give each of a node's GPUs a batch of its own.
std::uint64_t filesOfOneStep(const WorkloadSettings& training);

} // namespace fg
