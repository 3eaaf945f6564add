#pragma once

#include "workloads/script_check.h"
#include "workloads/workload.h"

namespace fg {

/// When a script's steps are due.
struct ReplayPace {
    bool isRecorded = false;
    bool loops = false;
    RunTime start{};
    /// Of the run, for each microsecond of the trace.
    double nanoseconds = 1000;
    /// From one pass to the next.
    Duration period{};
};

/// Sends one strand's steps in their order, with up to a depth of reads and writes in flight. An open, a close or a
/// sync is alone, as it is in a thread that waits for it.
class Strand {
public:
    /// It has `depth` slots from `firstSlot`, and for the files that those cannot hold, more from `firstHolder`.
    Strand(const ScriptStrand& script, const ReplayPace& pace, std::uint32_t depth, std::uint32_t firstSlot,
           std::uint32_t firstHolder);

    void complete(const Completion& completion);
    /// All that can go now.
    void send(RunTime now, Actions& actions);

    /// Of the next step: never if there is none, and else also the time of an open or a close, which has gone by.
    [[nodiscard]] RunTime nextDue() const { return due_; }
    /// Whether the next step waits for the storage.
    [[nodiscard]] bool isHeld() const { return inFlight_ > 0 && (isAlone_ || free_.empty() || !next_.movesData()); }
    [[nodiscard]] bool isDone() const { return due_ == never && inFlight_ == 0; }
    [[nodiscard]] const ScriptStrand& script() const { return script_; }

private:
    /// A slot for reads and writes, and when a worker that is never late would have had it back.
    using FreeSlot = std::pair<RunTime, std::uint32_t>;

    void fetch();
    void describe(Operation& operation);
    [[nodiscard]] std::uint32_t slotOf(std::uint32_t handle) const;

    ScriptStrand script_;
    ReplayPace pace_;
    std::uint32_t firstSlot_;
    std::uint32_t firstHolder_;

    Unpacker unpacker_;
    StepCoder coder_;
    std::uint64_t left_;
    ScriptStep next_;
    RunTime due_{};

    /// By handle: the open of its file.
    std::vector<ScriptStep> opened_;
    /// A heap, with the earliest first.
    std::vector<FreeSlot> free_;
    std::uint32_t inFlight_ = 0;
    bool isAlone_ = false;

    // As they would be for a worker that is never late, had the storage taken as long as it did.

    /// By slot: when its request was sent.
    std::vector<RunTime> sent_;
    /// No step goes before this.
    RunTime earliest_;
    RunTime lastCompletion_;
};

} // namespace fg
