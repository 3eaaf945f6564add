#pragma once

#include "core/measure/histogram.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// What became of the operations of one kind.
struct Tally {
    /// Completed without error.
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t errors = 0;
    /// In flight, or due but not sent, when the run ended. They are in `latency` at their age, a lower bound.
    std::uint64_t unfinished = 0;
    /// From when each was due, less the agent's own lateness.
    Histogram latency;
    /// From when each was sent. Empty unless the work was paced, since it would equal `latency`.
    Histogram service;
    /// How much later each was sent than the storage allowed. Empty unless the work was paced.
    Histogram lateness;

    void merge(const Tally& other);
    bool operator==(const Tally&) const = default;
};

/// What shows a freeze while it lasts.
struct Flow {
    /// At the end of the interval.
    std::uint64_t inFlight = 0;
    /// The age of the oldest operation that was then in flight or overdue.
    Duration oldest{};
    std::optional<RunTime> firstCompletion;
    std::optional<RunTime> lastCompletion;
    /// Between two completions on one node.
    Duration longestGap{};

    bool operator==(const Flow&) const = default;
};

/// Counters are amounts that add up over nodes and time. These two are in nanoseconds of the job's time on a node.
inline constexpr std::string_view gpuBusyCounter = "gpu.busy_ns";
inline constexpr std::string_view gpuStallCounter = "gpu.stall_ns";
/// The part of the stall in which the GPUs waited for a checkpoint, and the time in which one was being written.
inline constexpr std::string_view checkpointStallCounter = "gpu.checkpoint_stall_ns";
inline constexpr std::string_view checkpointActiveCounter = "checkpoint.active_ns";
/// The time that operations spent in flight, added up. Over the interval's length, it is the mean depth reached.
inline constexpr std::string_view flightCounter = "engine.flight_ns";
/// The CPU time of all the agent's threads, the kernel's workers included, and that of its busiest worker.
inline constexpr std::string_view agentCpuCounter = "agent.cpu_ns";
inline constexpr std::string_view busiestWorkerCounter = "agent.busiest_ns";
/// In a run's last interval: how many of its latest writes were read back from the storage and found to be there.
inline constexpr std::string_view readBackCounter = "writes.read_back";

/// One stream's measurements on one node for one tick, or several of those merged.
struct Interval {
    std::uint32_t stream = 0;
    /// Tick 0 starts at the end of warm-up.
    std::int64_t tick = 0;
    /// The first and the last tick of a run can be short.
    Duration length{};
    std::map<std::string, Tally, std::less<>> ops;
    std::map<std::string, std::uint64_t, std::less<>> counters;
    Flow flow;

    /// Adds another node's measurements of the same time.
    void pool(const Interval& other);
    /// Adds the measurements of a later time, or of another repeat.
    void append(const Interval& later);
    bool operator==(const Interval&) const = default;
};

/// How a run's time is cut into ticks.
struct Timeline {
    Duration warmup{};
    Duration duration{};
    Duration interval = 1s;

    [[nodiscard]] std::int64_t tickAt(RunTime time) const { return floorDivide(time.count(), interval.count()); }
    [[nodiscard]] std::int64_t firstTick() const { return tickAt(-warmup); }
    /// One past the last.
    [[nodiscard]] std::int64_t endTick() const { return tickAt(duration - 1ns) + 1; }
    [[nodiscard]] RunTime startOf(std::int64_t tick) const { return std::max(tick * interval, -warmup); }
    [[nodiscard]] RunTime endOf(std::int64_t tick) const { return std::min((tick + 1) * interval, duration); }
};

} // namespace fg
