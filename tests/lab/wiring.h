#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fg::lab {

/// The host that holds all bridges.
inline const std::string switches = "switches";

/// One end of a cable: a port of a bridge, or a host's interface with an address.
struct Plug {
    std::string host;
    std::string device;
    std::string bridge;
    int subnet = 0;
    int number = 0;

    /// In the range that RFC 2544 sets aside for benchmarks.
    [[nodiscard]] std::string address() const;
    [[nodiscard]] std::string hardwareAddress() const;
};

struct Cable {
    std::string name;
    Plug lower;
    Plug upper;
};

/// The lab cluster's cables, and the input for `ip -batch` and `tc -batch` that lays them.
class Wiring {
public:
    Wiring(int racks, int nodesPerRack);

    [[nodiscard]] const std::vector<Cable>& cables() const { return cables_; }
    [[nodiscard]] std::string address(const std::string& host, const std::string& device) const;

    /// Makes all bridges and cables, between the namespaces of these processes.
    [[nodiscard]] std::string creation(const std::map<std::string, pid_t>& hosts) const;
    [[nodiscard]] std::string interfacesOf(const std::string& host) const;
    [[nodiscard]] std::string queuesOf(const std::string& host) const;

private:
    void attach(const std::string& name, const Plug& plug, const std::string& bridge);
    [[nodiscard]] std::vector<Plug> plugs() const;

    std::vector<Cable> cables_;
};

/// What follows `tc qdisc add dev DEVICE` or `change`, for a cap in bytes per second. Zero is none.
std::string cappedQueue(std::uint64_t rate);
/// The same, for a queue that lets one packet through and then holds the rest for hours.
std::string holdingQueue();

} // namespace fg::lab
