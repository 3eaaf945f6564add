#include "core/plan/plan.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/plan/gpu_test_plan.h"
#include "core/plan/hosts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {

std::string_view nameOf(Role role)
{
    constexpr std::array names{"gpu", "storage", "client"};
    return names.at(static_cast<std::size_t>(role));
}

std::string nameOf(Scale scale)
{
    constexpr std::array names{"node", "rack", "slice", "", "each"};
    return scale.kind == Scale::Kind::Count ? plural(scale.count, "node")
                                            : names.at(static_cast<std::size_t>(scale.kind));
}

Candidate Candidate::forStream(std::size_t index) const
{
    return {name, path, disposable, static_cast<std::uint32_t>(index), clients, servers, bucket};
}

std::string Candidate::workspaceOf(const Node& node) const
{
    // No host has a plus in its name. The test of GPUs cleans up after itself, and must not take others' datasets
    // along.
    const std::string own = name == gpuTestCandidate ? node.host + "+gpu-test" : node.host;
    return stream == 0 ? own : own + '+' + std::to_string(stream);
}

std::span<const NamedWorkload> NamedWorkload::streams() const
{
    return members.empty() ? std::span(this, 1) : std::span(members);
}

std::string NamedWorkload::fingerprint() const
{
    std::string all = "feedgauge mix 1\n";
    for (const NamedWorkload& member : members) {
        all += member.settings.fingerprint() + '\n';
    }
    const std::string load = members.empty() ? settings.fingerprint() : hashText(all);
    // Only its name tells one fault that is made by hand from another.
    return scenario ? hashText(fmt::format("feedgauge scenario 1\n{}\n{}\n{}\n{}", load,
                                           static_cast<int>(scenario->kind), scenario->name, scenario->conditions))
                    : load;
}

std::string Candidate::pathOn(const Node& node) const
{
    return replaceAll(path, "{host}", withoutUser(node.host));
}

std::vector<Candidate> Plan::workspaces() const
{
    // An earlier plan may have had a mix that this one lacks.
    std::vector<Candidate> all;
    for (const Candidate& candidate : candidates) {
        for (std::size_t stream = 0; stream < mostInAMix; ++stream) {
            all.push_back(candidate.forStream(stream));
        }
    }
    return all;
}

std::vector<std::size_t> Plan::clientsOf(std::size_t candidate) const
{
    std::vector<std::size_t> used = candidates.at(candidate).clients;
    for (std::size_t index = 0; candidates[candidate].clients.empty() && index < nodes.size(); ++index) {
        if (nodes[index].role == Role::Gpu) {
            used.push_back(index);
        }
    }
    return used;
}

std::vector<std::size_t> Plan::serversOf(std::size_t candidate) const
{
    const std::vector<std::size_t>& own = candidates.at(candidate).servers;
    // A rival's hot drive or full queue must not be held against this one.
    const auto isUnclaimed = [&](std::size_t node) {
        return nodes[node].role == Role::Storage && std::ranges::none_of(candidates, [&](const Candidate& each) {
                   return std::ranges::binary_search(each.servers, node);
               });
    };
    std::vector<std::size_t> servers;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (!nodes[node].absent && (own.empty() ? isUnclaimed(node) : std::ranges::binary_search(own, node))) {
            servers.push_back(node);
        }
    }
    return servers;
}

std::vector<std::size_t> Plan::nodesAt(Scale scale, std::size_t candidate) const
{
    std::vector<std::size_t> used = clientsOf(candidate);
    if (scale.count > used.size()) {
        return {};
    }
    if (scale.kind == Scale::Kind::Node || scale.kind == Scale::Kind::Count) {
        used.resize(std::min(used.size(), std::max<std::size_t>(scale.count, 1)));
    } else if (scale.kind == Scale::Kind::Rack) {
        const std::string& rack = nodes[used.at(0)].rack;
        std::erase_if(used, [&](std::size_t node) { return nodes[node].rack != rack; });
    }
    std::erase_if(used, [&](std::size_t node) { return nodes[node].absent; });
    return used;
}

} // namespace fg
