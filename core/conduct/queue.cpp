#include "core/conduct/queue.h"

#include "core/settings/load_keys.h"

#include <fmt/core.h>

#include <map>

namespace fg {
namespace {

std::string listedName(const NamedWorkload& workload)
{
    if (workload.search) {
        return workload.name + ", search";
    }
    const bool onCurve = !workload.sweptKey.empty() && makesCurve(workload.settings.kind().name, workload.sweptKey);
    return onCurve ? fmt::format("{}, by {}", workload.sweepName, workload.sweptKey) : workload.name;
}

} // namespace

std::string labelOf(const Plan& plan, const PlannedRun& run)
{
    return runLabel(plan.workloads[run.workload].name, scaleLabel(nameOf(run.scale), plan.nodes[run.node].host),
                    plan.candidates[run.candidate].name, run.repeat);
}

std::vector<QueuedRun> queueOf(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::vector<QueuedRun> queue;
    queue.reserve(runs.size());
    // A fingerprint is dear.
    std::map<std::size_t, QueuedRun> byWorkload;
    for (const PlannedRun& run : runs) {
        const auto [common, isNew] = byWorkload.try_emplace(run.workload);
        if (const NamedWorkload& workload = plan.workloads[run.workload]; isNew) {
            common->second = {.workload = listedName(workload),
                              .fingerprint = workload.fingerprint(),
                              .length = timeNeeded(plan, {&run, 1})};
        }
        QueuedRun& entry = queue.emplace_back(common->second);
        entry.label = labelOf(plan, run);
        entry.candidate = plan.candidates[run.candidate].name;
        entry.scale = nameOf(run.scale);
        entry.nodes = nodesOf(plan, run, 0).size();
        entry.repeat = run.repeat;
    }
    return queue;
}

} // namespace fg
