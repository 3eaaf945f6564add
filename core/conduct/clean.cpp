#include "core/conduct/cluster.h"
#include "core/conduct/reporting.h"
#include "core/measure/hash.h"

namespace fg {

CleanOutcome cleanPlan(const Plan& plan, const Conduct& conduct)
{
    Cluster cluster(plan, allNodesOf(plan), conduct, randomUuid(), true);
    const NodeSet nodes = plan.nodesAt({Scale::Kind::Slice});
    CleanOutcome outcome;
    NodeProblems problems;
    for (const Candidate& candidate : plan.workspaces()) {
        const auto request = [&](std::size_t place, std::uint64_t id) {
            return wire::Clean{id, targetOf(candidate, plan.nodes[nodes[place]])};
        };
        const auto replies = cluster.ask<wire::Cleaned>(
            nodes, {.request = request,
                    .candidate = &candidate,
                    .patience = 2min,
                    .onProgress = [&](const auto& /*progress*/) { announce(conduct, "Cleaning " + candidate.name); }});
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            outcome.freed += Bytes{replies[place].answer.value_or(wire::Cleaned{}).freedBytes};
            problems.add(plan.nodes[nodes[place]].host, replies[place].problem);
        }
    }
    outcome.problems = problems.lines();
    return outcome;
}

} // namespace fg
