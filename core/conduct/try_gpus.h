#pragma once

#include "core/conduct/conduct.h"
#include "core/plan/gpu_test_plan.h"
#include "core/record/gpu_trials.h"

namespace fg {

/// Makes short runs of every way to one node's GPUs, and then removes its datasets and its agent, also after a stop.
/// Without an `evaluation`, which must not exist, the runs go into a temporary one. Throws BadInput, Error when the
/// node or the path cannot be reached, or Cancelled.
GpuTrials tryGpus(const GpuTestOrder& order, const std::filesystem::path& evaluation, const Conduct& conduct);

} // namespace fg
