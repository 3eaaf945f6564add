#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace fg {

/// In ticks of 10 ms.
struct CpuTimes {
    /// With interrupts, where the work of a network stack is booked.
    std::uint64_t busy = 0;
    /// With the wait for I/O, in which a CPU does nothing.
    std::uint64_t idle = 0;
    std::uint64_t stolen = 0;
};

struct ProcStat {
    std::optional<CpuTimes> all;
    /// By number. One that is off has zeros.
    std::vector<CpuTimes> each;
};

/// The text of /proc/stat.
ProcStat parseProcStat(std::string_view text);
/// From a file of /proc/pressure: the microseconds in which some task waited.
std::optional<std::uint64_t> parsePressure(std::string_view text);

} // namespace fg
