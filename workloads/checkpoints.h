#pragma once

#include "workloads/job_steps.h"
#include "workloads/saver.h"
#include "workloads/steps.h"

namespace fg {

/// Checkpoints during training. Each begins when the first step ends after it is due, and the GPUs wait for it
/// (`sync`), or only for the one before (`async`).
class Checkpoints {
public:
    Checkpoints(const WorkloadSettings& training, const Job& job, std::uint32_t firstSlot);

    [[nodiscard]] RunTime nextDue() const { return nextDue_; }
    void addTo(Needs& needs) const;
    void complete(RunTime now, const Completion& completion, Actions& actions);
    /// Times one of the loader's reads as inside a checkpoint, if any part of it was, or else as between them.
    void sortRead(RunTime now, Duration took, Actions& actions) const;
    /// Call in each turn, after the completions.
    void advance(RunTime now, Steps& steps, Actions& actions);
    /// For JobSteps and RealSteps, which time the pause themselves.
    void advance(RunTime now, auto& steps, Actions& actions)
    {
        if (steps.isHeld() && serve(now, actions)) {
            steps.resume(release(now), nextDue_);
        } else if (steps.isHeld() && !pausedSince_) {
            pausedSince_ = now;
        }
        steps.setSaving(saver_.saving());
    }

private:
    /// For GPUs that are held: begins the checkpoint as soon as it can, and says whether they may go on.
    bool serve(RunTime now, Actions& actions);
    /// Gives how long they waited.
    Duration release(RunTime now);

    Saver saver_;
    Duration every_;
    bool waitsForSave_;
    std::optional<RunTime> pausedSince_;
    /// Whether the one that the GPUs are held for has begun.
    bool begun_ = false;
    RunTime nextDue_;
    RunTime lastSaved_ = RunTime::min();
};

} // namespace fg
