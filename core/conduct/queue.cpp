#include "core/conduct/queue.h"

#include "core/settings/load_keys.h"

#include <fmt/core.h>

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
    return runLabel(plan.workloads[run.workload].name, nameOf(run.scale), plan.candidates[run.candidate].name,
                    run.repeat);
}

std::vector<QueuedRun> queueOf(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::vector<QueuedRun> queue;
    queue.reserve(runs.size());
    QueuedRun entry;
    for (const PlannedRun* last = nullptr; const PlannedRun& run : runs) {
        // Runs of one workload and scale follow each other, and a fingerprint is dear.
        if (last == nullptr || last->workload != run.workload || last->scale != run.scale) {
            const NamedWorkload& workload = plan.workloads[run.workload];
            entry = {.workload = listedName(workload),
                     .scale = std::string(nameOf(run.scale)),
                     .nodes = nodesOf(plan, run).size(),
                     .fingerprint = workload.fingerprint(),
                     .length = timeNeeded(plan, {&run, 1})};
        }
        entry.label = labelOf(plan, run);
        entry.candidate = plan.candidates[run.candidate].name;
        entry.repeat = run.repeat;
        queue.push_back(entry);
        last = &run;
    }
    return queue;
}

} // namespace fg
