#include "core/plan/writes.h"

#include "core/plan/demand.h"
#include "core/plan/search.h"
#include "core/settings/checkpoint.h"
#include "core/settings/trace.h"

#include <algorithm>

namespace fg {
namespace {

bool savesCheckpoints(const WorkloadSettings& settings)
{
    return settings.kind().name == "checkpoint" && settings.choice("mode") == "save";
}

bool keepsWriting(const NamedWorkload& stream)
{
    const WorkloadSettings& settings = stream.settings;
    return settings.choice("engine") != "null" &&
           (settings.isSet("read_percent") || settings.isSet("checkpoint.size") || settings.kind().name == "kvcache" ||
            (savesCheckpoints(settings) && settings.isSet("every")) ||
            (settings.isOn("loop") && traceFactsOf(settings).writes > 0));
}

ManyBytes writtenByANodeInARun(const WorkloadSettings& settings, std::size_t nodes)
{
    if (settings.isSet("precondition")) {
        return static_cast<ManyBytes>(settings.dataset().size().count) * settings.count("precondition");
    }
    const bool saves = savesCheckpoints(settings) && settings.choice("engine") != "null";
    return saves ? static_cast<ManyBytes>(rankShard(settings, nodes).count) * settings.count("ranks") : 0;
}

/// In one pass, by all nodes.
ManyBytes writtenByATrace(const WorkloadSettings& settings, std::size_t nodes)
{
    if (!replaysOnce(settings) || settings.choice("engine") == "null") {
        return 0;
    }
    const TraceFacts facts = traceFactsOf(settings);
    return static_cast<ManyBytes>(facts.writeBytes) * std::max<std::uint64_t>(nodes / facts.ranks, 1);
}

Writes writesOf(const Plan& plan, std::span<const PlannedRun> runs)
{
    ManyBytes bytes = sumOf(datasetsByNode(plan, runs));
    Duration writing{};
    for (const PlannedRun& run : runs) {
        const NamedWorkload& workload = plan.workloads[run.workload];
        const std::size_t repeats = runsEach(plan, workload);
        for (std::size_t stream = 0; stream < workload.streams().size(); ++stream) {
            const std::size_t nodes = nodesOf(plan, run, stream).size();
            const WorkloadSettings& settings = workload.streams()[stream].settings;
            bytes += ((writtenByANodeInARun(settings, nodes) * nodes) + writtenByATrace(settings, nodes)) * repeats;
        }
        if (std::ranges::any_of(workload.streams(), keepsWriting)) {
            writing += (workload.settings.time("warmup") + workload.settings.time("duration")) *
                       static_cast<std::int64_t>(repeats);
        }
    }
    return {saturated(bytes), writing};
}

} // namespace

Writes writesOf(const Plan& plan)
{
    Writes most;
    for (const std::vector<PlannedRun>& runs : runsByCandidate(plan)) {
        const Writes own = writesOf(plan, runs);
        most = {std::max(most.atLeast, own.atLeast), std::max(most.writing, own.writing)};
    }
    return most;
}

} // namespace fg
