#pragma once

#include "workloads/batch_window.h"
#include "workloads/gpu_link.h"
#include "workloads/job_link.h"
#include "workloads/workload.h"

#include <deque>

namespace fg {

/// One node's real GPUs. A step is queued as soon as its batch is on every GPU of the job, so with storage that keeps
/// up the GPUs go from one to the next without us.
///
/// The GPUs' timestamps say how long they computed and how long they stood idle. Of an idle time, only as much is stall
/// as a punctual job would have waited, as in JobSteps: launching, polling and the links are not the storage's.
class RealSteps {
public:
    RealSteps(const WorkloadSettings& training, const Job& job);

    // As those of JobSteps.
    void advanceTo(RunTime now);
    void batchReady(std::uint64_t batch);
    void catchUp(Actions& actions);
    void publish(bool fetching, Actions& actions);
    void holdFrom(RunTime time) { holdFrom_ = time; }
    [[nodiscard]] bool isHeld() const { return phase_ == Phase::Held && queue_.empty(); }
    void resume(Duration paused, RunTime nextHold);
    void setSaving(bool saving) { totals_.saving = saving; }
    [[nodiscard]] std::uint64_t fetchLimit() const { return window_.limit(); }

private:
    enum class Phase : std::uint8_t { Batch, Held, Pausing };
    /// What a punctual job would have waited, and how much of that for this node.
    struct Wait {
        Duration punctual{};
        Duration own{};
    };
    struct Step {
        RunTime queued{};
        RunTime punctualBegin{};
        Wait wait;
    };

    [[nodiscard]] bool isLinked() const { return link_ != nullptr && link_->isLinked(); }
    void takeArrivals();
    void endStep(const GpuStep& ran, Actions& actions);
    void endPause(Actions& actions);
    bool queueStep();
    Duration addStall(GpuClock& clock, Duration idle, Duration untilWord, Wait wait, Duration& owed) const;
    /// Of the idle time before the oldest step that is queued.
    Duration addStallUntil(RunTime begin, GpuClock& clock, Duration& owed) const;
    /// Of the wait for the first batch, this much is no stall.
    [[nodiscard]] Duration allowance() const { return queued_ == 0 ? startUp_ : 0ns; }
    void foreseeStall(GpuClock& clock, Actions& actions);
    [[nodiscard]] RunTime nextLook() const;

    GpuLink& gpus_;
    JobLink* link_;
    std::uint64_t gpuCount_;
    Duration stepTime_;
    Duration startUp_;
    BatchWindow window_;
    /// For how many GPUs each batch in the window has been read.
    std::vector<std::uint64_t> readFor_;
    std::uint64_t copying_ = 0;
    std::uint64_t voted_ = 0;
    std::uint64_t queued_ = 0;
    std::deque<Step> queue_;
    Phase phase_ = Phase::Batch;

    RunTime now_;
    RunTime lastRead_;
    /// The end of the last step or pause, up to which the totals are settled. At first, that of the allowance.
    RunTime end_;
    GpuClock totals_;
    /// The end of what is queued: on the punctual timeline, and as near to the real one as all nodes can tell alike.
    RunTime punctualEnd_;
    RunTime commonEnd_;
    RunTime holdFrom_ = never;

    /// Stall of the punctual timeline for which the GPUs, being behind it, have not yet had to wait.
    Duration owedForData_{};
    Duration owedForPauses_{};
    Vote ownPause_;
    /// Since the last step ended.
    Duration paused_{};
    bool pauseIsMarked_ = false;
    std::uint64_t announced_ = 0;
};

} // namespace fg
