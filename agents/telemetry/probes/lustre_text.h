#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fg {

struct LustreCounter {
    std::string name;
    std::uint64_t samples = 0;
    /// Of the samples' bytes or microseconds. 0 where they are only counted.
    std::uint64_t sum = 0;
};

/// One of Lustre's files of counters.
struct LustreStats {
    /// As lctl names it, in three parts: "osc", "scratch-OST0000-osc-ffff88105db50000", "stats".
    std::string type;
    std::string device;
    std::string file;
    std::vector<LustreCounter> counters;

    /// With zeros for one that is not listed, as Lustre leaves out those that have counted nothing.
    [[nodiscard]] LustreCounter find(std::string_view name) const;
};

/// What `lctl get_param` prints: each file after a line "TYPE.DEVICE.FILE=". What is no file of counters is left out.
std::vector<LustreStats> parseLustreStats(std::string_view text);

/// Whether a client's device, or its namespace of locks, belongs to a mount of this file system.
bool isLustreClientOf(std::string_view device, std::string_view fileSystem);
/// From a mount's source: "10.0.0.1@o2ib:10.0.0.2@o2ib:/scratch/folder" gives "scratch".
std::string lustreNameIn(std::string_view source);

} // namespace fg
