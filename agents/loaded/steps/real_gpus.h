#pragma once

#include "agents/engines/engine.h"
#include "agents/loaded/steps/step_desk.h"
#include "core/record/run.h"
#include "core/settings/workload_settings.h"

namespace fg {

/// Throws Error unless this node has the GPUs that `real_gpus` asks for, each with room for its batches, and can
/// compile the kernel.
void checkRealGpus(const WorkloadSettings& training);

/// The GPUs on which one run of training steps: CUDA's first `gpus`. It outlives the workloads and the engine.
class RealGpus : Immovable {
public:
    /// Throws as checkRealGpus() does.
    explicit RealGpus(WorkloadSettings training);

    [[nodiscard]] GpuLink* link() { return &desk_; }
    [[nodiscard]] std::shared_ptr<SideMeter> meter() const { return switch_; }
    /// On the worker's thread.
    [[nodiscard]] std::unique_ptr<Engine> wrap(std::unique_ptr<Engine> inner, const EngineSetup& setup);
    [[nodiscard]] Facts facts() const;

private:
    WorkloadSettings settings_;
    StepDesk desk_;
    std::shared_ptr<StepSwitch> switch_ = std::make_shared<StepSwitch>();
};

} // namespace fg
