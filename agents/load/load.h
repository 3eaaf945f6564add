#pragma once

#include "agents/load/meter.h"

#include <condition_variable>
#include <mutex>

namespace fg {

/// What one run's workers and the reporter share. It holds no file, so the reporter can drop it while storage hangs.
class Load {
public:
    Load(const Workloads& workloads, Timeline timeline);

    // The workers' side.

    [[nodiscard]] Meter& meter(std::size_t worker) { return *meters_[worker]; }
    /// Blocks until warm-up begins, and gives the clock's reading at run time zero. None if the run ended first.
    std::optional<Duration> awaitStart();
    [[nodiscard]] RunTime end() const { return end_.load(); }
    /// The first trouble is kept.
    void reportTrouble(std::string message);
    [[nodiscard]] bool hasTrouble() const { return hasTrouble_; }

    // The reporter's side. Times called `clock` are readings of the monotonic clock.

    void start(Duration zero);
    /// Moves the end forward to `at`, or to the present if that has passed.
    void endAt(RunTime at, Duration clock);
    /// Ends the run without reporting the rest. Any thread may call this.
    void abandon();
    [[nodiscard]] std::string trouble() const;
    /// The clock's reading when the next interval can be collected.
    [[nodiscard]] Duration nextDue() const;
    /// The next interval, if its tick is over.
    std::optional<Interval> collect(Duration clock);
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }

private:
    Timeline timeline_;
    std::vector<std::unique_ptr<Meter>> meters_;
    std::int64_t nextTick_;
    Duration zero_{};
    RunTime lastCompletion_ = -timeline_.warmup;

    alignas(64) std::atomic<RunTime> end_;
    std::atomic<bool> hasTrouble_ = false;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    bool started_ = false;
    std::string trouble_;
};

} // namespace fg
