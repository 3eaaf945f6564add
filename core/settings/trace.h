#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// Under `cache = "direct"`, requests are widened to whole multiples of this.
inline constexpr std::uint64_t directStepUnit = 4 * kib;
/// Otherwise only writes to a file that is also read are, to the sectors by which reads are checked.
inline constexpr std::uint64_t checkedStepUnit = 512;

/// A plan names a trace's file. Its settings hold this in the name's place, so that they rest on the content alone.
struct TraceFacts {
    /// A digest of the requests.
    std::string content;
    std::uint64_t ranks = 0;
    std::uint64_t files = 0;
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    std::uint64_t readBytes = 0;
    std::uint64_t writeBytes = 0;
    /// The reads and writes that `directStepUnit` does not divide.
    std::uint64_t unaligned = 0;
    /// 0 for a trace without times.
    std::uint64_t microseconds = 0;

    // The most that any node takes, on a certain number of nodes. Only the settings that agents get have these.

    std::uint64_t strands = 0;
    std::uint64_t largestRequest = 0;
    std::uint64_t datasetFiles = 0;
    std::uint64_t datasetFileSize = 0;
    /// Those that are only written.
    std::uint64_t newFiles = 0;
    std::uint64_t newBytes = 0;

    /// The value of `file`.
    [[nodiscard]] std::string text() const;
    /// For people to tell traces apart by.
    [[nodiscard]] std::string shortDigest() const { return content.substr(0, 8); }
};

inline bool isTrace(const WorkloadSettings& settings)
{
    return settings.kind().name == "trace";
}

/// The run then lasts as long as that takes.
inline bool replaysOnce(const WorkloadSettings& settings)
{
    return isTrace(settings) && !settings.isOn("loop");
}

/// All is 0 while `file` holds a name.
TraceFacts traceFactsOf(const WorkloadSettings& trace);
/// The `duration` of a trace that is replayed once: what the recording took, or else the least that there is.
Duration durationOfOnePass(const WorkloadSettings& trace);

/// "2 ranks, with 6 reads (60 B) and 8 writes (120 B) in 1 file, over 400 µs".
std::string describe(const TraceFacts& facts);
/// A sentence, or nothing if the trace's requests are sent as they are.
std::string wideningIn(const WorkloadSettings& trace);

WorkloadKind traceKind();

} // namespace fg
