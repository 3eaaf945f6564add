#pragma once

#include "core/record/watched_job.h"

// What PyTorch's profiler saw of the user's own job. It is kept as an imported watch with a node for each trace, so it
// is never matched, judged or priced, and cannot be taken for emulated stall.
namespace fg {

/// Over some time of one trace. What the trace has no events for is none. With several GPUs, these are their mean.
struct StallTimes {
    /// In steps, or waiting for data between them.
    Duration covered{};
    /// The host was in the DataLoader.
    std::optional<Duration> wait;
    /// The GPU ran nothing, for any reason.
    std::optional<Duration> idle;
    /// Both at once.
    std::optional<Duration> stall;

    StallTimes& operator+=(const StallTimes& more);
    bool operator==(const StallTimes&) const = default;
};

/// A step, or several in a long trace.
struct StallSlice {
    /// From the trace's start.
    Duration from{};
    Duration to{};
    StallTimes times;

    bool operator==(const StallSlice&) const = default;
};

/// The lengths of one kind of event. Without any, all are zero.
struct EventLengths {
    std::size_t count = 0;
    Duration total{};
    Duration median{};
    Duration longest{};

    bool operator==(const EventLengths&) const = default;
};

inline constexpr std::size_t mostStallSlices = 240;

/// All that is kept of one trace.
struct RankTrace {
    /// Without its folder.
    std::string file;
    Bytes fileSize;
    std::string sha256;
    /// Where the trace names them.
    std::optional<std::int64_t> rank;
    std::optional<std::int64_t> worldSize;
    std::string host;
    std::string gpuModel;

    std::uint64_t events = 0;
    /// Those that did work.
    std::size_t gpus = 0;
    EventLengths steps;
    EventLengths waits;
    /// Whether a thread other than the steps' own waited for data.
    bool waitsAside = false;
    /// Whether its GPUs ran collectives, in which they look busy while they wait for another rank.
    bool hasCollectives = false;
    /// Events that were left out, as they have no sound time.
    std::uint64_t untimed = 0;

    /// By the trace's own clock, which mostly counts from 1970.
    Duration start{};
    /// In order, and at least one.
    std::vector<StallSlice> slices;
    /// Where `start` lies on the time axis of the watched run, if it was laid on one.
    std::optional<RunTime> laidAt;

    [[nodiscard]] Duration length() const { return slices.back().to; }
    [[nodiscard]] StallTimes times() const;
    [[nodiscard]] bool hasWallClock() const;
    /// Equal for the same trace, however its file was saved or named.
    [[nodiscard]] std::string identity() const;
    /// "rank 3", or else its place among the traces: "trace 2".
    [[nodiscard]] std::string name(std::size_t place) const;
    bool operator==(const RankTrace&) const = default;
};

inline bool isProfilerRun(const Run& run)
{
    return isWatch(run) && run.source == "imported";
}

namespace fact {
/// The UUID of the watched run that the trace belongs to.
inline constexpr const char* profiledWatch = "profiler.watch";
} // namespace fact

Facts factsOf(const RankTrace& trace);
/// One for each node. Throws BadInput for facts that factsOf() cannot have given.
std::vector<RankTrace> rankTracesOf(const Run& run);

/// The shares of the traced time, in percent, pooled by GPU time over the traces that give them.
struct StallShares {
    std::optional<double> wait;
    std::optional<double> idle;
    std::optional<double> stall;
};
StallShares sharesOf(const StallTimes& times);
StallShares sharesOf(std::span<const RankTrace> traces);
/// Each is counted once, though a rank may have several traces. None without GPU events.
std::optional<std::size_t> gpusIn(std::span<const RankTrace> traces);

} // namespace fg
