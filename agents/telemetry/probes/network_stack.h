#pragma once

#include "core/measure/immovable.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace fg {

struct NetLink {
    std::string name;
    int index = 0;
    /// "veth", "bond", "vlan". Empty for most cards.
    std::string kind;
    /// The index of the bond or bridge that it is part of, and of the interface that it is laid over. 0 for none.
    int master = 0;
    int lower = 0;
    unsigned mtu = 0;
    bool isLoopback = false;
    /// Its other end, or what it is laid over, is in another network namespace.
    bool leadsOutside = false;
    /// Other than one that is valid on the link alone.
    bool hasAddress = false;
    /// Its root queue is a token bucket.
    bool isShaped = false;

    [[nodiscard]] bool isCard() const { return !isLoopback && (kind.empty() || kind == "ipoib"); }
};

struct NetDriver {
    std::string name;
    std::string firmware;
    /// The PCI address, if it has one.
    std::string bus;
};

/// What the kernel says of the interfaces of this network namespace. /sys would not do: it shows those of the
/// namespace that mounted it. What is not known is empty or 0, and this base knows nothing.
class NetworkStack : Immovable {
public:
    virtual ~NetworkStack() = default;

    virtual std::vector<NetLink> links() { return {}; }
    virtual bool isUp(const NetLink& /*link*/) { return true; }
    /// In bytes per second, as is the next.
    virtual std::uint64_t cardSpeed(const NetLink& /*link*/) { return 0; }
    virtual std::uint64_t shapedRate(const NetLink& /*link*/) { return 0; }
    virtual NetDriver driver(const NetLink& /*link*/) { return {}; }
    /// The driver's own counters. How many there are changes with the number of queues.
    virtual std::vector<std::string> counterNames(const NetLink& /*link*/) { return {}; }
    virtual std::vector<std::uint64_t> counters(const NetLink& /*link*/) { return {}; }
};

/// It needs no privilege and sends no packet. Under a `root`, which is another system's files, it knows nothing.
std::unique_ptr<NetworkStack> openNetworkStack(const std::string& root);

/// Those at which each packet that leaves the namespace is counted once: the cards and not the bonds, VLANs and bridges
/// over them, and a container's own ends but not its host's.
std::vector<NetLink> outermostOf(const std::vector<NetLink>& links);

} // namespace fg
