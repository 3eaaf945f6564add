#include "tests/lab/wiring.h"

#include "core/measure/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg::lab {
namespace {

constexpr int outside = 0;
constexpr int management = 1;
constexpr int storage = 2;
constexpr int collective = 3;

/// Jumbo frames keep headers under 1%. Bundles of them must fit a queue's bucket.
constexpr std::string_view frames = "mtu 9000 gso_max_size 30000";
constexpr std::uint64_t smallestBucket = 32768;

} // namespace

std::string Plug::address() const
{
    return fmt::format("198.18.{}.{}", subnet, number);
}

std::string Plug::hardwareAddress() const
{
    return fmt::format("02:00:00:00:{:02x}:{:02x}", subnet, number);
}

Wiring::Wiring(int racks, int nodesPerRack)
{
    if (racks < 1 || nodesPerRack < 1 || racks > 64 / nodesPerRack) {
        throw BadInput("the lab has room for 1 to 64 nodes. Ask for another number of racks, or of nodes in each.");
    }
    attach("workbench", {.host = "workbench", .device = "wan0", .subnet = outside, .number = 2}, "outside");
    attach("bastion", {.host = "bastion", .device = "wan0", .subnet = outside, .number = 1}, "outside");
    attach("bastion:mgmt", {.host = "bastion", .device = "mgmt0", .subnet = management, .number = 1}, "mgmt");
    attach("storage", {.host = "storage", .device = "stor0", .subnet = storage, .number = 1}, "stor");
    for (int rack = 1; rack <= racks; ++rack) {
        const std::string name = fmt::format("rack{}", rack);
        attach(name, {.host = switches, .device = name + "-stor-up", .bridge = name + "-stor"}, "stor");
        attach(name + ":coll", {.host = switches, .device = name + "-coll-up", .bridge = name + "-coll"}, "coll");
        for (int index = ((rack - 1) * nodesPerRack) + 1; index <= rack * nodesPerRack; ++index) {
            const std::string node = fmt::format("node{}", index);
            const auto plug = [&](const char* device, int subnet) {
                return Plug{.host = node, .device = device, .subnet = subnet, .number = 100 + index};
            };
            attach(node + ":mgmt", plug("mgmt0", management), "mgmt");
            attach(node, plug("stor0", storage), name + "-stor");
            attach(node + ":coll", plug("coll0", collective), name + "-coll");
        }
    }
}

void Wiring::attach(const std::string& name, const Plug& plug, const std::string& bridge)
{
    cables_.push_back(
        {name, plug, {.host = switches, .device = fmt::format("port{}", cables_.size()), .bridge = bridge}});
}

std::vector<Plug> Wiring::plugs() const
{
    std::vector<Plug> all;
    for (const Cable& cable : cables_) {
        all.insert(all.end(), {cable.lower, cable.upper});
    }
    return all;
}

std::string Wiring::address(const std::string& host, const std::string& device) const
{
    for (const Plug& plug : plugs()) {
        if (plug.host == host && plug.device == device) {
            return plug.address();
        }
    }
    throw Error(fmt::format("the lab has no {} on {}.", device, host));
}

std::string Wiring::creation(const std::map<std::string, pid_t>& hosts) const
{
    std::string lines;
    std::set<std::string> bridges;
    for (const Plug& plug : plugs()) {
        if (!plug.bridge.empty() && bridges.insert(plug.bridge).second) {
            lines += fmt::format("link add {} up type bridge mcast_snooping 0\n", plug.bridge);
        }
    }
    // The kernel takes up to a second to notice a carrier if both ends have the same index.
    int index = 1000;
    for (const Cable& cable : cables_) {
        index += 2;
        lines +=
            fmt::format("link add {} index {} {} type veth peer name {} index {} {} netns {}\n", cable.upper.device,
                        index, frames, cable.lower.device, index + 1, frames, hosts.at(cable.lower.host));
    }
    return lines;
}

std::string Wiring::interfacesOf(const std::string& host) const
{
    std::string lines = "link set lo up\n";
    const std::vector<Plug> all = plugs();
    for (const Plug& plug : all) {
        if (plug.host != host) {
            continue;
        }
        if (!plug.bridge.empty()) {
            lines += fmt::format("link set {} master {} up\n", plug.device, plug.bridge);
            continue;
        }
        lines += fmt::format("link set {0} address {1} up\naddress add {2}/24 dev {0}\n", plug.device,
                             plug.hardwareAddress(), plug.address());
        // Asking for neighbours would turn a silent cut into "No route to host".
        for (const Plug& other : all) {
            if (other.bridge.empty() && other.subnet == plug.subnet && other.host != host) {
                lines += fmt::format("neighbour add {} lladdr {} dev {} nud permanent\n", other.address(),
                                     other.hardwareAddress(), plug.device);
            }
        }
    }
    return lines;
}

std::string Wiring::queuesOf(const std::string& host) const
{
    std::string lines;
    for (const Plug& plug : plugs()) {
        if (plug.host == host) {
            lines += fmt::format("qdisc add dev {} {}\n", plug.device, cappedQueue(0));
        }
    }
    return lines;
}

std::string cappedQueue(std::uint64_t rate)
{
    // The bucket makes up for a timer that is 5 ms late. The queue has room for all that TCP's windows allow.
    const std::uint64_t perSecond = rate == 0 ? 100'000'000'000 : rate;
    return fmt::format("root handle 1: tbf rate {}bps burst {} limit 64m", perSecond,
                       std::max(smallestBucket, perSecond / 200));
}

std::string holdingQueue()
{
    return fmt::format("root handle 1: tbf rate 1bps burst {} overhead 65000 limit 64m", smallestBucket);
}

} // namespace fg::lab
