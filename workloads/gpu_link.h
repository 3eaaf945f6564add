#pragma once

#include "workloads/workload.h"

namespace fg {

/// When a batch was in the memory of every GPU.
struct GpuArrival {
    std::uint64_t batch = 0;
    RunTime at{};
};

/// The longest kernel of a step, ending when the last one did.
struct GpuStep {
    RunTime begin{};
    RunTime end{};
};

/// A workload's way to its node's real GPUs. No call reaches the driver or waits: orders go out between turns, and news
/// comes in then, with the GPUs' own timestamps. News wakes no worker, so it must look for what is due.
class GpuLink : Immovable {
public:
    /// More would fill the driver's queue, and a launch would then block.
    static constexpr std::size_t mostStepsQueued = 64;

    virtual ~GpuLink() = default;

    /// The workload that steps these GPUs. Only a link leads to it, which keeps it out of the static agent.
    [[nodiscard]] virtual std::unique_ptr<Workload> makeTraining(const WorkloadSettings& settings, std::uint64_t seed,
                                                                 const Job& job) const;

    /// Every read of this batch is complete, for every GPU.
    virtual void batchIsRead(std::uint64_t batch) = 0;
    /// Each GPU computes one more step, once all have ended the one before.
    virtual void queueStep() = 0;
    /// Each gives the oldest that has come and not been taken.
    virtual std::optional<GpuArrival> takeArrival() = 0;
    virtual std::optional<GpuStep> takeStep() = 0;
};

} // namespace fg
