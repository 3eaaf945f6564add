#include "core/conduct/job_links.h"

#include "core/measure/hash.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// A vote of 1,024 nodes then takes four hops to the root.
constexpr std::size_t mostChildren = 8;

std::string newSecret()
{
    return fmt::format("{:016x}{:016x}", randomWord(), randomWord());
}

} // namespace

std::vector<std::vector<wire::PeerLink>> linksAmong(std::span<const std::string> hosts,
                                                    std::span<const wire::Listening> ports, bool withRing)
{
    using Role = wire::PeerLink::Role;
    std::vector<std::vector<wire::PeerLink>> links(hosts.size());
    const auto add = [&](std::size_t caller, Role toCaller, std::size_t called, Role toCalled) {
        const std::string question = newSecret();
        const std::string answer = newSecret();
        links[caller].push_back({toCaller, hosts[called], ports[called].address, ports[called].port, question, answer});
        links[called].push_back({.role = toCalled, .host = hosts[caller], .ours = answer, .theirs = question});
    };
    for (std::size_t place = 0; place < hosts.size(); ++place) {
        if (place > 0) {
            add(place, Role::Parent, (place - 1) / mostChildren, Role::Child);
        }
        if (withRing) {
            add(place, Role::Next, (place + 1) % hosts.size(), Role::Previous);
        }
    }
    return links;
}

} // namespace fg
