#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fg {

struct InterfaceCounts {
    std::string name;
    std::uint64_t received = 0;
    std::uint64_t sent = 0;
    /// Packets that were dropped or broken, each way.
    std::vector<std::uint64_t> lost;
};

/// The text of /proc/net/dev.
std::vector<InterfaceCounts> parseNetDev(std::string_view text);
/// One column of the TCP table in /proc/net/snmp, such as "RetransSegs".
std::optional<std::uint64_t> tcpCounterIn(std::string_view text, std::string_view column);

/// Where, among the counters that a card's driver keeps, those of flow control are.
struct PauseCounters {
    /// Pause frames, sent and received, of one priority or of the whole link. None is in two of them.
    std::vector<std::size_t> frames;
    std::vector<std::size_t> microseconds;
    /// Packets that the port threw away before the kernel could count them.
    std::vector<std::size_t> discards;
};

/// From the names that `ethtool -S` prints.
PauseCounters findPauseCounters(const std::vector<std::string>& names);

} // namespace fg
