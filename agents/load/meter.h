#pragma once

#include "agents/load/sheet.h"

namespace fg {

/// Passes one worker's measurements to the reporter. The worker never waits, and the reporter needs no help from it,
/// so a worker that is stuck in the kernel is still reported on.
///
/// The worker reads the clock and writes only between enter() and leave(), where it makes no system call that storage
/// can hold up. Once a tick is over and the worker has been seen outside, that tick's sheet is the reporter's.
class alignas(64) Meter {
public:
    Meter(Needs needs, Timeline timeline);

    // The worker's side.

    void enter() { phase_.store(++turns_); }
    void leave() { phase_.store(++turns_, std::memory_order_release); }
    Sheet& sheetAt(RunTime now) { return now < currentEnd_ ? *current_ : turnSheet(now); }
    void markInFlight(std::uint32_t slot, OpKind kind, RunTime since)
    {
        marks_[slot].store((since.count() * markKinds) + static_cast<std::int64_t>(kind), std::memory_order_relaxed);
    }
    /// Until then it was only waiting for its batch.
    void markSent(std::uint32_t slot, OpKind kind, RunTime since)
    {
        marks_[slot].store((since.count() * markKinds) + sentBit + static_cast<std::int64_t>(kind),
                           std::memory_order_relaxed);
    }
    void markDone(std::uint32_t slot) { marks_[slot].store(idle, std::memory_order_relaxed); }
    void markSubmitting(bool submitting) { submitting_.store(submitting, std::memory_order_relaxed); }

    // The reporter's side.

    /// Adds this worker's part of `interval.tick`, which ended at `end`. With `last`, what is unfinished is added at
    /// its age. Ticks must be collected in order, each after its end.
    void collect(RunTime end, bool last, Interval& interval, CompletionTimes& completions);

private:
    // A mark holds the time and the kind in one word, so the reporter never sees half of a change.
    static constexpr std::int64_t sentBit = 32;
    static constexpr std::int64_t markKinds = 2 * sentBit;
    static constexpr std::int64_t idle = INT64_MAX;
    static_assert(opNames.size() <= sentBit);

    Sheet& turnSheet(RunTime now);
    void awaitWorker() const;
    void takeSheet(Interval& interval, CompletionTimes& completions);
    void addInFlight(RunTime end, bool last, Interval& interval) const;
    void addBacklog(RunTime end, bool last, Interval& interval) const;
    void addGpuTime(RunTime end, bool last, Interval& interval);

    Needs needs_;
    Timeline timeline_;
    /// With a cache line to spare, which keeps the next worker's marks off this one's.
    std::vector<std::atomic<std::int64_t>> marks_;
    /// The head of a list that only the worker extends, and only when the reporter has fallen behind.
    Sheet first_;

    std::atomic<std::uint64_t> phase_ = 0;
    std::atomic<bool> submitting_ = false;
    std::uint64_t turns_ = 0;
    Sheet* current_ = nullptr;
    RunTime currentEnd_ = RunTime::min();
    std::vector<std::unique_ptr<Sheet>> others_;

    Backlog backlog_;
    std::optional<GpuClock> gpus_;
    GpuClock reported_;
};

/// One node's interval, from all its workers' meters. `timeline` ends where the run does.
Interval collectInterval(std::span<const std::unique_ptr<Meter>> meters, const Timeline& timeline, std::int64_t tick);

} // namespace fg
