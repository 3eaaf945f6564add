#include "core/plan/plan.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/plan/hosts.h"

#include <array>

namespace fg {

std::string_view nameOf(Role role)
{
    return role == Role::Gpu ? "gpu" : "storage";
}

std::string_view nameOf(Scale scale)
{
    constexpr std::array<std::string_view, 3> names{"node", "rack", "slice"};
    return names.at(static_cast<std::size_t>(scale));
}

Candidate Candidate::forStream(std::size_t index) const
{
    return {name, path, disposable, static_cast<std::uint32_t>(index)};
}

std::string Candidate::workspaceOf(const Node& node) const
{
    // No host has a plus in its name.
    return stream == 0 ? node.host : node.host + '+' + std::to_string(stream);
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
    return members.empty() ? settings.fingerprint() : hashText(all);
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

std::vector<std::size_t> Plan::nodesAt(Scale scale) const
{
    std::vector<std::size_t> used;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (node.role == Role::Gpu &&
            (used.empty() || scale == Scale::Slice || (scale == Scale::Rack && node.rack == nodes[used[0]].rack))) {
            used.push_back(index);
        }
    }
    return used;
}

} // namespace fg
