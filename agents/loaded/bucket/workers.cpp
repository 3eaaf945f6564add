#include "agents/loaded/bucket/workers.h"

#include "agents/session/room.h"
#include "core/record/bucket_facts.h"
#include "core/settings/in_bucket.h"

namespace fg {

WorkloadSettings settingsForBucket(const wire::Workload& workload)
{
    WorkloadSettings settings(workload.kind, workload.settings);
    if (const std::optional<SettingError> unfit = whyNotInBucket(settings)) {
        throw Error(unfit->what());
    }
    return settings;
}

Workloads makeObjectWorkloads(const WorkloadSettings& settings, std::uint64_t seed, const Job& job,
                              std::size_t endpoints, Duration interval)
{
    const SaveParts parts = savePartsOf(settings, job.nodes);
    Workloads workloads = makeWorkloads(settings, seed, job);
    for (std::unique_ptr<Workload>& workload : workloads) {
        workload = std::make_unique<ObjectWorkload>(std::move(workload), parts, endpoints, interval);
    }
    requireMemory(workloads);
    return workloads;
}

Mount bucketMount()
{
    return {.type = std::string(bucketMountType)};
}

} // namespace fg
