#pragma once

#include "agents/engines/engine.h"
#include "agents/loaded/steps/step_desk.h"

namespace fg {

/// What the steps need of each GPU's memory: two batches, as a loader that prefetches keeps there. Nothing where the
/// engine reads into GPU memory itself.
Bytes roomForBatches(const WorkloadSettings& training);

/// Around any engine. It copies what the loader has read to the GPUs, carries out the desk's orders before each call of
/// `inner`, and brings the news after it. The desk outlives it.
std::unique_ptr<Engine> makeSteppingEngine(std::unique_ptr<Engine> inner, const EngineSetup& setup,
                                           const WorkloadSettings& training, StepDesk& desk,
                                           std::shared_ptr<const StepSwitch> stepSwitch);

} // namespace fg
