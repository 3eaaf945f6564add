#pragma once

#include "workloads/batch_window.h"
#include "workloads/job_link.h"
#include "workloads/workload.h"

namespace fg {

/// One node's emulated GPUs in a job that spans nodes. A step begins when the verdict has come that all have its batch.
/// Votes go out as soon as batches are ready, so with storage that keeps up the verdict is there steps ahead.
///
/// How much of a wait is stall is read from the job's punctual timeline, which all nodes work out alike from the
/// verdicts, and on which links and timers are never late. It rests on lengths of time alone, so clocks may differ.
class JobSteps {
public:
    /// Lanes 0 and 1 are those of checkpoints.
    static constexpr std::uint32_t pauseLane = 1;
    static constexpr std::uint32_t collectiveLane = 2;
    /// News that is later than this is no latency but a link or a node that is down, and all the wait is stall.
    static constexpr Duration longestSilence = 1s;
    /// Other nodes' figures are untrusted, and must not add up to an overflow.
    static constexpr RunTime farthest = 24h * 3650;

    /// The part of a wait that is stall, where a punctual job would have waited for `punctual`. What is left of that
    /// is `owed` by later waits.
    static Duration stallIn(Duration waited, Duration punctual, bool linkWasDown, Duration& owed);

    JobSteps(const WorkloadSettings& training, const Job& job);

    void addTo(Needs& needs) const;

    // As those of Steps.
    void advanceTo(RunTime now);
    void batchReady(std::uint64_t batch);
    void catchUp(Actions& actions);
    void publish(bool fetching, Actions& actions);
    void holdFrom(RunTime time) { holdFrom_ = time; }
    [[nodiscard]] bool isHeld() const { return phase_ == Phase::Held && now_ >= end_; }
    void setSaving(bool saving) { totals_.saving = saving; }
    [[nodiscard]] std::uint64_t fetchLimit() const { return window_.limit(); }

    /// This node's checkpoint held it for so long, and does no more. The latest `nextHold` of all nodes counts.
    void resume(Duration paused, RunTime nextHold);

private:
    /// What must happen before another step can be laid out. Each but Computing and Held waits for a verdict.
    enum class Phase : std::uint8_t { Batch, Computing, Starting, Exchanging, Held, Pausing };
    struct Step {
        RunTime begin{};
        RunTime punctualBegin{};
        Duration stall{};
    };

    bool moveOn(Actions& actions);
    void layOut(const JobVerdict& verdict);
    void startCollective(const JobVerdict& verdict);
    void endCollective(const JobVerdict& verdict, Actions& actions);
    void endPause(const JobVerdict& verdict, Actions& actions);
    Duration endWait(RunTime from, RunTime arrived, Duration punctual, Duration own, Duration& owed);
    void afterStep() { phase_ = commonEnd_ >= holdFrom_ ? Phase::Held : Phase::Batch; }
    void vote(Round round, Vote vote);
    /// Of the wait for the first batch, this much is no stall.
    [[nodiscard]] Duration allowance() const { return laidOut_ == 0 ? startUp_ : 0ns; }
    void foreseeStall(GpuClock& clock, Actions& actions);
    Step& step(std::uint64_t number) { return steps_[number % steps_.size()]; }

    JobLink& link_;
    Duration stepTime_;
    Duration startUp_;
    /// By this node in each collective; 0 for none.
    std::uint64_t bytesSent_;
    BatchWindow window_;
    std::vector<Step> steps_;
    std::uint64_t voted_ = 0;
    std::uint64_t laidOut_ = 0;
    std::uint64_t begun_ = 0;
    std::uint64_t ended_ = 0;
    Phase phase_ = Phase::Batch;

    RunTime now_;
    RunTime lastVote_;
    /// The end of what is laid out: on this node, on the punctual timeline, and as near to the former as all nodes can
    /// tell alike.
    RunTime end_;
    RunTime punctualEnd_;
    RunTime commonEnd_;
    RunTime holdFrom_ = never;

    /// Up to `end_`.
    GpuClock totals_;
    /// Since the last step was laid out.
    Duration stall_{};
    /// Stall of the punctual timeline for which this node, being behind it, has not yet had to wait.
    Duration owedForData_{};
    Duration owedForPauses_{};
    Duration ownPause_{};
    /// Whether the pause or collective that is under way has its Beginning.
    bool laneIsMarked_ = false;
    std::uint64_t announced_ = 0;
};

} // namespace fg
