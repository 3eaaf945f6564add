#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fg {

/// What the kernel has counted for a block device. The milliseconds wrap at 32 bits.
struct DiskCounts {
    std::uint64_t readBytes = 0;
    std::uint64_t writtenBytes = 0;
    /// Reads and writes that have ended, and the time that they took.
    std::uint64_t operations = 0;
    std::uint64_t operationMs = 0;
    /// The time in which any request was in flight, and the same weighted by their number.
    std::uint64_t busyMs = 0;
    std::uint64_t weightedMs = 0;
    /// The reads' part of `operations` and of `operationMs`.
    std::uint64_t reads = 0;
    std::uint64_t readMs = 0;
    /// Now: the only one that is no total.
    std::uint64_t inFlight = 0;
};

struct DiskRow {
    std::string_view name;
    DiskCounts counts;
};

/// The text of /proc/diskstats, into which the names point. Lines that make no sense are skipped.
std::vector<DiskRow> parseDiskStats(std::string_view text);

} // namespace fg
