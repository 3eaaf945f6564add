#include "core/plan/writes.h"

#include "core/plan/search.h"
#include "core/settings/checkpoint.h"

#include <algorithm>
#include <set>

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
            (savesCheckpoints(settings) && settings.isSet("every")));
}

__uint128_t writtenByANodeInARun(const WorkloadSettings& settings, std::size_t nodes)
{
    if (settings.isSet("precondition")) {
        return static_cast<__uint128_t>(settings.dataset().size().count) * settings.count("precondition");
    }
    const bool saves = savesCheckpoints(settings) && settings.choice("engine") != "null";
    return saves ? static_cast<__uint128_t>(rankShard(settings, nodes).count) * settings.count("ranks") : 0;
}

} // namespace

Writes writesOf(const Plan& plan)
{
    std::set<std::pair<std::size_t, DatasetShape>> datasets;
    __uint128_t bytes = 0;
    std::size_t mostNodesUsed = 0;
    Writes writes;
    for (const Scale scale : plan.scales) {
        const std::size_t nodes = plan.nodesAt(scale).size();
        mostNodesUsed = std::max(mostNodesUsed, nodes);
        for (const NamedWorkload& workload : plan.workloads) {
            const std::size_t runs = runsEach(plan, workload);
            for (std::size_t stream = 0; stream < workload.streams().size(); ++stream) {
                const WorkloadSettings& settings = workload.streams()[stream].settings;
                datasets.emplace(stream, settings.dataset());
                bytes += writtenByANodeInARun(settings, nodes) * nodes * runs;
            }
            if (std::ranges::any_of(workload.streams(), keepsWriting)) {
                writes.writing += (workload.settings.time("warmup") + workload.settings.time("duration")) *
                                  static_cast<std::int64_t>(runs);
            }
        }
    }
    for (const auto& [stream, shape] : datasets) {
        bytes += static_cast<__uint128_t>(shape.size().count) * mostNodesUsed;
    }
    writes.atLeast = Bytes{static_cast<std::uint64_t>(std::min<__uint128_t>(bytes, UINT64_MAX))};
    return writes;
}

} // namespace fg
