#include "core/conduct/watch_list.h"

#include "core/conduct/check.h"
#include "core/conduct/reporting.h"
#include "core/record/signals/catalogue.h"

#include <algorithm>

namespace fg {
namespace {

constexpr std::string_view endpointsProbe = "endpoints";

/// By the node that the plan names for them. Those for which it names none are under the number of its nodes.
std::map<std::size_t, std::vector<Endpoint>> endpointsByReader(const Plan& plan, std::size_t candidate)
{
    std::map<std::size_t, std::vector<Endpoint>> byReader;
    if (!plan.probing.enabled || std::ranges::count(plan.probing.without, endpointsProbe) > 0) {
        return byReader;
    }
    for (const Endpoint& endpoint : plan.probing.endpoints) {
        if (endpoint.candidate.empty() || endpoint.candidate == plan.candidates[candidate].name) {
            const auto reader = std::ranges::find(plan.nodes, endpoint.host, &Node::host);
            byReader[static_cast<std::size_t>(reader - plan.nodes.begin())].push_back(endpoint);
        }
    }
    return byReader;
}

Probing withoutEndpoints(Probing probing)
{
    probing.endpoints.clear();
    if (!probing.enabled) {
        probing.dcgm.clear();
    }
    return probing;
}

/// Its own CPUs and links would be taken for a server's.
void keepToEndpoints(Probing& probing)
{
    probing.without.clear();
    for (const ProbeKind& kind : probeKinds()) {
        if (kind.name != endpointsProbe) {
            probing.without.emplace_back(kind.name);
        }
    }
}

} // namespace

std::vector<WatchOrder> watchListOf(const Plan& plan, std::size_t candidate, const NodeSet& own)
{
    const NodeSet servers = plan.serversOf(candidate);
    const Probing probing = withoutEndpoints(plan.probing);
    std::vector<WatchOrder> list;
    list.reserve(own.size() + servers.size());
    for (const std::size_t node : own) {
        list.push_back({.node = node,
                        .isOwn = true,
                        .watch = {.path = plan.candidates[candidate].pathOn(plan.nodes[node]),
                                  .isServer = placeIn(servers, node).has_value(),
                                  .probing = probing}});
    }
    for (const std::size_t node : servers) {
        if (!placeIn(own, node)) {
            list.push_back({.node = node, .watch = {.isServer = true, .probing = probing}});
        }
    }
    for (const auto& [node, endpoints] : endpointsByReader(plan, candidate)) {
        auto reader = node == plan.nodes.size() ? list.begin() : std::ranges::find(list, node, &WatchOrder::node);
        if (reader == list.end()) {
            reader = list.insert(reader, {.node = node, .onlyReads = true, .watch = {.probing = probing}});
            keepToEndpoints(reader->watch.probing);
        }
        std::ranges::copy(endpoints, std::back_inserter(reader->watch.probing.endpoints));
    }
    return list;
}

NodeSet nodesOnlyWatchedBy(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::set<std::size_t> candidates;
    for (const PlannedRun& run : runs) {
        candidates.insert(run.candidate);
    }
    std::set<std::size_t> watched;
    for (const std::size_t candidate : candidates) {
        std::ranges::copy(plan.serversOf(candidate), std::inserter(watched, watched.end()));
        for (const auto& [node, endpoints] : endpointsByReader(plan, candidate)) {
            watched.insert(node);
        }
    }
    watched.erase(plan.nodes.size());
    NodeSet only;
    std::ranges::set_difference(watched, nodesUsedBy(plan, runs), std::back_inserter(only));
    return only;
}

std::vector<std::string> unwatchedWarnings(const Cluster& cluster)
{
    NodeProblems doubts;
    for (const std::size_t node : cluster.nodes()) {
        if (const std::string* loss = cluster.lossOf(node); loss != nullptr && cluster.isOnlyWatched(node)) {
            doubts.add(cluster.plan().nodes[node].host, "runs will go on without its telemetry: " + *loss);
        }
    }
    return doubts.lines();
}

} // namespace fg
