#pragma once

#include "agents/loaded/bucket/object_workload.h"
#include "agents/probes/mounts.h"
#include "core/wire/messages.h"

namespace fg {

// What a check and a run both ask. Each throws Error when a bucket or the node cannot have it.

WorkloadSettings settingsForBucket(const wire::Workload& workload);
/// Each is an ObjectWorkload.
Workloads makeObjectWorkloads(const WorkloadSettings& settings, std::uint64_t seed, const Job& job,
                              std::size_t endpoints, Duration interval);
/// What stands for a bucket where workers and GPUs are placed near the storage.
Mount bucketMount();

} // namespace fg
