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

std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run, std::size_t stream)
{
    if (run.scale.kind == Scale::Kind::Each) {
        return {run.node};
    }
    std::vector<std::size_t> nodes = plan.nodesAt(run.scale, run.candidate);
    if (const auto& scenario = plan.workloads[run.workload].scenario; scenario && !scenario->besideNodes.empty()) {
        std::erase_if(nodes, [&](std::size_t node) {
            return std::ranges::binary_search(scenario->besideNodes, node) == (stream == 0);
        });
    }
    return nodes;
}

std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run)
{
    std::set<std::size_t> all;
    for (std::size_t stream = 0; stream < plan.workloads[run.workload].streams().size(); ++stream) {
        const std::vector<std::size_t> own = nodesOf(plan, run, stream);
        all.insert(own.begin(), own.end());
    }
    return {all.begin(), all.end()};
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
    // Datasets stay, in the workspace of their stream, and scratch lasts for one run.
    std::set<std::pair<std::size_t, DatasetShape>> shapes;
    for (const NamedWorkload& workload : plan.workloads) {
        for (std::size_t stream = 0; stream < workload.streams().size(); ++stream) {
            shapes.emplace(stream, workload.streams()[stream].settings.dataset());
        }
    }
    Bytes datasets;
    for (const auto& [stream, shape] : shapes) {
        datasets += shape.size();
    }
    SpaceNeeded space;
    for (const Scale scale : plan.scales) {
        const std::size_t nodes = plan.nodesAt(scale).size();
        for (const NamedWorkload& workload : plan.workloads) {
            Bytes perNode = datasets;
            for (const NamedWorkload& stream : workload.streams()) {
                perNode += stream.settings.footprint(nodes).bytes;
            }
            const __uint128_t total = static_cast<__uint128_t>(perNode.count) * nodes;
            space.perNode = std::max(space.perNode, perNode);
            space.total =
                std::max(space.total, Bytes{static_cast<std::uint64_t>(std::min<__uint128_t>(total, UINT64_MAX))});
        }
    }
    return space;
}

} // namespace fg
