#pragma once

#include "workloads/workload.h"

namespace fg {

/// The emulated GPUs of a node on its own. They meet after each step, so a step begins at the later of the last step's
/// end and its batch being ready on every GPU. Steps are laid out from timestamps as soon as their batches are ready;
/// when the timer fires changes nothing.
class Steps {
public:
    /// `readers` is for each GPU, and `prefetch` for each reader.
    Steps(std::uint64_t gpus, std::uint64_t readers, std::uint64_t prefetch, Duration stepTime, Duration warmup);

    /// Call first in each turn.
    void advanceTo(RunTime now);
    /// One GPU has this batch.
    void batchReady(std::uint64_t batch);
    /// Begins and ends the steps that are due, and reports the ended ones.
    void catchUp(Actions& actions);
    /// Call last in each turn. `fetching` says whether storage has any work of this job.
    void publish(bool fetching, Actions& actions);

    /// No step follows the first that ends at or after this time, until resume().
    void holdFrom(RunTime time) { holdFrom_ = time; }
    /// Whether that step has ended.
    [[nodiscard]] bool isHeld() const { return clock_.busyUntil >= holdFrom_ && clock_.at >= clock_.busyUntil; }
    /// From now on the held GPUs wait for a checkpoint.
    void pause();
    void resume(RunTime nextHold);
    void setSaving(bool saving) { clock_.saving = saving; }

    /// Batches below this number may be fetched.
    [[nodiscard]] std::uint64_t fetchLimit() const { return begun_ + readyOn_.size(); }

private:
    struct Step {
        RunTime begin{};
        Duration stall{};
    };
    void layOut();
    Step& step(std::uint64_t number) { return steps_[number % steps_.size()]; }

    std::uint64_t gpus_;
    Duration stepTime_;
    /// How many GPUs have each batch in the window.
    std::vector<std::uint64_t> readyOn_;
    std::vector<Step> steps_;
    std::uint64_t laidOut_ = 0;
    std::uint64_t begun_ = 0;
    std::uint64_t ended_ = 0;
    GpuClock clock_;
    RunTime holdFrom_ = never;
    bool resting_ = false;
};

} // namespace fg
