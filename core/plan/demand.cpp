#include "core/plan/demand.h"

#include "core/plan/traces.h"

#include <algorithm>
#include <set>

namespace fg {

std::vector<PlannedRun> withoutRepeats(std::span<const PlannedRun> runs)
{
    std::set<std::tuple<std::size_t, std::size_t, Scale, std::size_t>> seen;
    std::vector<PlannedRun> distinct;
    std::ranges::copy_if(runs, std::back_inserter(distinct), [&](const PlannedRun& run) {
        return seen.emplace(run.candidate, run.workload, run.scale, run.node).second;
    });
    return distinct;
}

std::vector<std::vector<PlannedRun>> runsByCandidate(const Plan& plan)
{
    std::vector<std::vector<PlannedRun>> byCandidate(plan.candidates.size());
    for (const PlannedRun& run : withoutRepeats(schedule(plan))) {
        byCandidate[run.candidate].push_back(run);
    }
    return byCandidate;
}

std::vector<Bytes> datasetsByNode(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::vector<Bytes> sizes(plan.nodes.size());
    std::map<std::pair<std::size_t, DatasetShape>, std::vector<bool>> holders;
    for (const PlannedRun& run : runs) {
        const std::span<const NamedWorkload> streams = plan.workloads[run.workload].streams();
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            const std::vector<std::size_t> nodes = nodesOf(plan, run, stream);
            const DatasetShape shape = datasetOn(streams[stream], nodes.size());
            std::vector<bool>& holds = holders.try_emplace({stream, shape}, sizes.size()).first->second;
            for (const std::size_t node : nodes) {
                sizes[node] += holds[node] ? Bytes{} : shape.size();
                holds[node] = true;
            }
        }
    }
    return sizes;
}

ManyBytes sumOf(std::span<const Bytes> amounts)
{
    ManyBytes sum = 0;
    for (const Bytes amount : amounts) {
        sum += amount.count;
    }
    return sum;
}

Bytes saturated(ManyBytes bytes)
{
    return Bytes{static_cast<std::uint64_t>(std::min<ManyBytes>(bytes, UINT64_MAX))};
}

} // namespace fg
