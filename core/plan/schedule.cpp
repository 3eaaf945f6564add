#include "core/plan/schedule.h"

#include "core/plan/search.h"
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
        const auto rounds = static_cast<int>(runsEach(plan, plan.workloads[workload]));
        for (const Scale scale : plan.scales) {
            for (int repeat = 1; repeat <= rounds; ++repeat) {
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
    // Datasets stay, and scratch lasts for one run.
    std::map<std::size_t, Bytes> scratchByNodes;
    for (const Scale scale : plan.scales) {
        const std::size_t nodes = plan.nodesAt(scale).size();
        Bytes& scratch = scratchByNodes[nodes];
        for (const NamedWorkload& workload : plan.workloads) {
            scratch = std::max(scratch, workload.settings.footprint(nodes).bytes);
        }
    }
    Bytes mostOnOne;
    __uint128_t mostOnAll = 0;
    __uint128_t datasets = 0;
    for (const auto& [nodes, scratch] : scratchByNodes) {
        mostOnOne = std::max(mostOnOne, scratch);
        mostOnAll = std::max(mostOnAll, static_cast<__uint128_t>(scratch.count) * nodes);
        datasets = static_cast<__uint128_t>(perNode.count) * nodes;
    }
    perNode += mostOnOne;
    return {perNode, Bytes{static_cast<std::uint64_t>(std::min<__uint128_t>(datasets + mostOnAll, UINT64_MAX))}};
}

} // namespace fg
