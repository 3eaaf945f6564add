#include "agents/loaded/bucket/engine.h"
#include "agents/loaded/bucket/tasks.h"
#include "agents/loaded/bucket/workers.h"
#include "agents/probes/node.h"
#include "agents/session/gpu_hook.h"
#include "agents/session/pinning.h"
#include "agents/session/prepare.h"
#include "core/record/bucket_facts.h"
#include "core/settings/training.h"

namespace fg {

void runInBucket(const wire::Prepare& request, Task& task)
{
    task.effort().begin("Preparing");
    const WorkloadSettings settings = settingsForBucket(request.workload);
    const std::unique_ptr<GpuEquipment> gpus = openGpus(settings, bucketMount());
    RunObjects objects(request, settings, task);
    const auto workloadsFor = [&](const Job& job) {
        return makeObjectWorkloads(settings, request.seed, job, objects.site().endpoints.size(), request.interval);
    };
    // Before the upload, which can take hours.
    const PinChoice pin = choosePinning(settings, workloadsFor(objects.job()).size(), bucketMount(), allowedCpus());
    objects.provide();

    const auto post = request.nodes > 1 && meetsAcrossNodes(settings) ? std::make_shared<Post>() : nullptr;
    Job job = objects.job();
    job.link = post.get();
    job.gpus = gpus ? gpus->link() : nullptr;
    const Workloads workloads = workloadsFor(job);
    const auto workloadOf = [&](std::size_t worker) { return static_cast<ObjectWorkload*>(workloads[worker].get()); };

    CrewOrders orders{.engine = std::string(bucketEngineName),
                      .dataset = objects.dataset(),
                      .objects = &objects,
                      .hasCeiling = false,
                      .reducibility = settings.kind().dataset(settings).reducibility,
                      .direct = false,
                      .polling = static_cast<Polling>(settings.count("poll")),
                      .pinning = pin.pinning};
    orders.makeEngine = [&](const EngineSetup& /*setup*/, std::size_t worker) {
        return makeBucketEngine(objects, *workloadOf(worker), (request.node * workloads.size()) + worker,
                                task.effort().token());
    };
    for (std::size_t worker = 0; worker < workloads.size(); ++worker) {
        orders.meters.push_back(workloadOf(worker)->meter());
    }

    Facts facts{{fact::path, request.target.path}, {fact::engine, orders.engine}};
    facts.merge(objects.facts());
    facts.merge(pin.facts());
    if (const Bytes part = workloadOf(0)->parts().part; part.count > 0) {
        facts[fact::bucketPartBytes] = std::to_string(part.count);
    }
    if (gpus) {
        gpus->equip(orders, facts);
    }
    runLoad(request, settings, workloads, orders, std::move(facts), post, task);
}

} // namespace fg
