#pragma once

#include "agents/load/cpu_watch.h"
#include "agents/load/meter.h"
#include "agents/load/side_meter.h"

#include <condition_variable>
#include <mutex>

namespace fg {

/// What one run's workers and the reporter share. It holds no file, so the reporter can drop it while storage hangs.
class Load {
public:
    Load(const Workloads& workloads, Timeline timeline);

    /// Before the reporter is given the load.
    void add(std::shared_ptr<SideMeter> meter) { sideMeters_.push_back(std::move(meter)); }

    // The workers' side.

    [[nodiscard]] Meter& meter(std::size_t worker) { return *meters_[worker]; }
    /// Blocks until warm-up begins, and gives the clock's reading at run time zero. None if the run ended first.
    std::optional<Duration> awaitStart();
    [[nodiscard]] RunTime end() const { return end_.load(); }
    /// For a workload that outlasts it. The run then ends when the last worker is done.
    [[nodiscard]] RunTime duration() const { return duration_.load(); }
    void workerIsDone(RunTime at);
    [[nodiscard]] CpuWatch& cpu() { return cpu_; }
    /// The first trouble is kept.
    void reportTrouble(std::string message);
    [[nodiscard]] bool hasTrouble() const { return hasTrouble_; }
    /// Whether an operation that fails is only counted. Wrong data is trouble all the same.
    [[nodiscard]] bool toleratesErrors() const { return toleratesErrors_; }

    // For the thread that reads writes back. The last interval waits for that, within limits, to carry their number.

    void expectReadBack() { readingBack_ = true; }
    /// False once the run has been cut short.
    [[nodiscard]] bool wantsReadBack() const { return readingBack_; }
    void countReadBack() { ++readBack_; }
    void endReadBack() { readingBack_ = false; }

    // The reporter's side. Times called `clock` are readings of the monotonic clock.

    void tolerateErrors(bool tolerate) { toleratesErrors_ = tolerate; }
    void start(Duration zero);
    /// Moves the end forward to `at`, or to the present if that has passed.
    void endAt(RunTime at, Duration clock);
    /// The same for the duration: what comes after it still does.
    void shortenTo(RunTime at, Duration clock);
    /// Ends the run without reporting the rest. Any thread may call this.
    void abandon();
    [[nodiscard]] std::string trouble() const;
    /// The clock's reading when to look again for an interval or for trouble.
    [[nodiscard]] Duration nextDue(Duration clock) const;
    /// The next interval, if its tick is over.
    std::optional<Interval> collect(Duration clock);
    [[nodiscard]] bool finished() const;

private:
    void moveEnd(RunTime at);
    [[nodiscard]] RunTime soonest(RunTime at, Duration clock) const;
    [[nodiscard]] bool ticksAreOver() const;
    Interval collectTick();

    bool outlasts_;
    /// It ends where the run does, as far as that is known.
    Timeline timeline_;
    std::vector<std::unique_ptr<Meter>> meters_;
    std::vector<std::shared_ptr<SideMeter>> sideMeters_;
    std::int64_t nextTick_;
    Duration zero_{};
    RunTime lastCompletion_ = -timeline_.warmup;

    CpuWatch cpu_;
    std::optional<Interval> last_;

    alignas(64) std::atomic<RunTime> end_;
    std::atomic<RunTime> duration_;
    std::atomic<bool> readingBack_ = false;
    std::atomic<std::uint64_t> readBack_ = 0;
    std::atomic<bool> hasTrouble_ = false;
    std::atomic<bool> toleratesErrors_ = false;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    bool started_ = false;
    std::size_t workersDone_ = 0;
    RunTime lastDone_ = RunTime::min();
    std::string trouble_;
};

} // namespace fg
