#include "core/conduct/bucket_orders.h"
#include "core/conduct/cluster.h"
#include "core/conduct/double_mounts.h"
#include "core/conduct/reporting.h"
#include "core/conduct/watch_list.h"
#include "core/measure/hash.h"

#include <algorithm>

namespace fg {

CleanOutcome cleanPlan(const Plan& plan, const Conduct& conduct)
{
    // Every client may hold datasets, even one that today's scales leave out.
    NodeSet onlyWatched = nodesOnlyWatchedBy(plan, schedule(plan));
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        const NodeSet clients = plan.clientsOf(candidate);
        std::erase_if(onlyWatched, [&](std::size_t node) { return placeIn(clients, node).has_value(); });
    }
    Cluster cluster(plan, allNodesOf(plan), conduct, randomUuid(), true, {}, std::move(onlyWatched));
    // To remove a file is to write.
    if (const auto refused = findDoubleMounts(cluster, schedule(plan), Writing::ByAllClients).refused;
        !refused.empty()) {
        return {.problems = problemsIn(refused)};
    }
    CleanOutcome outcome;
    NodeProblems problems;
    for (const std::size_t node : cluster.absent()) {
        problems.add(plan.nodes[node].host, "it was not reached, so its datasets stay. Clean again once it is back.");
    }
    for (const Candidate& candidate : plan.workspaces()) {
        const auto own = std::ranges::find(plan.candidates, candidate.name, &Candidate::name);
        NodeSet nodes = plan.clientsOf(static_cast<std::size_t>(own - plan.candidates.begin()));
        std::erase_if(nodes, [&](std::size_t node) { return std::ranges::count(cluster.absent(), node) > 0; });
        if (const std::string obstacle = obstacleToBucket(candidate); !obstacle.empty()) {
            for (const std::size_t node : nodes) {
                problems.add(plan.nodes[node].host, obstacle);
            }
            continue;
        }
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
