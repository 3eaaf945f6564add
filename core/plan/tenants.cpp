#include "core/plan/tenants.h"

#include "core/measure/text.h"
#include "core/plan/node_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

constexpr std::string_view key = "beside_nodes";

std::vector<std::size_t> laterHalves(const Section& scenario, const Plan& plan, Scale scale)
{
    std::set<std::size_t> earlier;
    std::set<std::size_t> later;
    bool anyAlone = false;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        const std::vector<std::size_t> nodes = plan.nodesAt(scale, candidate);
        const auto middle = nodes.end() - (std::ssize(nodes) / 2);
        earlier.insert(nodes.begin(), middle);
        later.insert(middle, nodes.end());
        anyAlone = anyAlone || nodes.size() == 1;
    }
    if (!later.empty() &&
        (anyAlone || std::ranges::any_of(later, [&](std::size_t node) { return earlier.contains(node); }))) {
        scenario.fail(key, "beside_nodes: the candidates' clients cannot all be halved in the same way. Give the "
                           "scenario a scale that they all have, or write beside_nodes = \"all\" to share the nodes.");
    }
    return {later.begin(), later.end()};
}

void checkNamed(const Section& scenario, const Plan& plan, Scale scale, std::span<const std::size_t> named)
{
    for (const Candidate& candidate : plan.candidates) {
        if (!candidate.clients.empty()) {
            scenario.fail(key, fmt::format("beside_nodes: {} has clients of its own, so the same nodes cannot be the "
                                           "other tenant on every candidate. Write beside_nodes = \"half\", or leave "
                                           "it out.",
                                           quote(candidate.name)));
        }
    }
    const std::vector<std::size_t> nodes = plan.nodesAt(scale);
    for (const std::size_t node : named) {
        if (!std::ranges::binary_search(nodes, node)) {
            scenario.fail(key, fmt::format("beside_nodes: {} is not among the gpu nodes of the scale {}. Name nodes "
                                           "that are, or give the scenario a larger scale.",
                                           quote(plan.nodes[node].host), quote(nameOf(scale))));
        }
    }
    if (named.size() == nodes.size()) {
        scenario.fail(key, fmt::format("beside_nodes: it takes every node of the scale {}, and leaves none for the "
                                       "workload. Name fewer, or leave it out to run both on all.",
                                       quote(nameOf(scale))));
    }
}

} // namespace

std::vector<std::size_t> readBesideNodes(const Section& scenario, const Plan& plan, Scale scale, bool halves)
{
    const std::string text = lowerCase(join(scenario.texts(key), ","));
    if (text == "half" || (text.empty() && halves)) {
        return laterHalves(scenario, plan, scale);
    }
    if (text == "all" || text.empty()) {
        return {};
    }
    std::vector<std::size_t> named = readNodeNames(scenario, key, plan.nodes);
    checkNamed(scenario, plan, scale, named);
    return named;
}

} // namespace fg
