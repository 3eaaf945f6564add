#pragma once

#include "workloads/workload.h"

namespace fg {

Workloads makeBlock(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeCheckpoint(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeMetadata(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeVector(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeKvcache(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);
Workloads makeTrace(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);

} // namespace fg
