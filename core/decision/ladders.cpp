#include "core/decision/ladders.h"

#include "core/decision/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::vector<Ladder> laddersOf(const Grounds& grounds)
{
    const std::vector<Requirement> requirements = requirementsIn(grounds.terms);
    const Snapshot& snapshot = grounds.snapshot;
    return findLadders({snapshot.runs, snapshot.sets, snapshot.candidates, requirements, grounds.standingsIn,
                        [&](const Run& run) { return snapshot.resultOf(run); }});
}

std::vector<std::span<const Ladder>> byWorkload(std::span<const Ladder> ladders)
{
    std::vector<std::span<const Ladder>> groups;
    while (!ladders.empty()) {
        const auto count = std::ranges::count(ladders, ladders.front().workload, &Ladder::workload);
        groups.push_back(ladders.first(count));
        ladders = ladders.subspan(count);
    }
    return groups;
}

std::string nodesText(std::span<const NodeShare* const> some, const NodeSpread& among, std::size_t most)
{
    if (some.size() > 2 && some.size() == among.nodes.size()) {
        return fmt::format("all {} nodes", some.size());
    }
    const std::string rack = some.empty() ? "" : some.front()->rack;
    if (some.size() > 2 && !rack.empty() && std::ranges::count(some, rack, &NodeShare::rack) == std::ssize(some) &&
        std::ranges::count(among.nodes, rack, &NodeShare::rack) == std::ssize(some)) {
        return fmt::format("all {} nodes of rack {}", some.size(), rack);
    }
    std::vector<std::string> hosts(some.size());
    std::ranges::transform(some, hosts.begin(), &NodeShare::host);
    return listed(hosts, most);
}

} // namespace fg
