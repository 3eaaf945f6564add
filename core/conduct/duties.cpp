#include "core/conduct/duties.h"

#include "core/plan/traces.h"
#include "core/settings/footprints.h"

namespace fg {

std::map<std::size_t, Duties> dutiesByNode(const Plan& plan, std::span<const PlannedRun> runs, std::size_t candidate,
                                           std::size_t stream)
{
    std::map<std::size_t, Duties> byNode;
    for (const PlannedRun& run : runs) {
        const std::span<const NamedWorkload> streams = plan.workloads[run.workload].streams();
        if (run.candidate != candidate || stream >= streams.size()) {
            continue;
        }
        const std::vector<std::size_t> nodes = nodesOf(plan, run, stream);
        const Footprint footprint = footprintOn(streams[stream], nodes.size());
        for (const std::size_t node : nodes) {
            Duties& duties = byNode[node];
            duties.workloads.emplace(run.workload, streams[stream].trace ? nodes.size() : 0);
            duties.nodeCounts.insert(nodes.size());
            duties.scratch = std::max(duties.scratch, footprint.bytes);
            duties.needsSharedPath = duties.needsSharedPath || (nodes.size() > 1 && needsSharedPath(footprint));
        }
    }
    return byNode;
}

} // namespace fg
