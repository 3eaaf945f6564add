#pragma once

#include "workloads/workload.h"

namespace fg {

Workloads makeBlock(const WorkloadSettings& settings, std::uint64_t seed);
Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed);

} // namespace fg
