#include "core/plan/schedule.h"

#include "core/settings/rounds.h"

#include <algorithm>
#include <set>

namespace fg {

std::vector<PlannedRun> schedule(const Plan& plan)
{
    const std::size_t candidates = plan.candidates.size();
    std::vector<PlannedRun> runs;
    // The order flips with every round, not with the repeat's number: an odd number of repeats would otherwise let
    // the first candidate lead in most rounds of the plan.
    bool backwards = false;
    for (std::size_t workload = 0; workload < plan.workloads.size(); ++workload) {
        for (const Scale scale : plan.scales) {
            for (int repeat = 1; repeat <= plan.repeats; ++repeat) {
                for (std::size_t turn = 0; turn < candidates; ++turn) {
                    runs.push_back({backwards ? candidates - 1 - turn : turn, workload, scale, repeat});
                }
                backwards = !backwards;
            }
        }
    }
    return runs;
}

Duration timeNeeded(const Plan& plan, std::span<const PlannedRun> runs)
{
    Duration total{};
    for (const PlannedRun& run : runs) {
        const WorkloadSettings& settings = plan.workloads.at(run.workload).settings;
        total += longestWarmup(settings, plan.interval) + settings.time("duration");
    }
    return total;
}

SpaceNeeded spaceNeeded(const Plan& plan)
{
    std::set<DatasetShape> shapes;
    for (const NamedWorkload& workload : plan.workloads) {
        shapes.insert(workload.settings.dataset());
    }
    Bytes perNode;
    for (const DatasetShape& shape : shapes) {
        perNode += shape.size();
    }
    std::size_t nodes = 0;
    for (const Scale scale : plan.scales) {
        nodes = std::max(nodes, plan.nodesAt(scale).size());
    }
    const __uint128_t total = static_cast<__uint128_t>(perNode.count) * nodes;
    return {perNode, Bytes{static_cast<std::uint64_t>(std::min<__uint128_t>(total, UINT64_MAX))}};
}

} // namespace fg
