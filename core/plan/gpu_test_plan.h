#pragma once

#include "core/plan/plan.h"

namespace fg {

/// The one candidate of `feedgauge gpu-test`. It has a workspace of its own on the path.
inline constexpr std::string_view gpuTestCandidate = "GPU test";

struct GpuTestOrder {
    /// A plan of one node and no work.
    Plan reach;
    /// A directory, as the node sees it.
    std::string path;
    /// Of each run.
    Duration length = 3s;
    /// How many take part in training.
    std::size_t gpus = 1;
};

/// Each way to the GPUs is a plan of its own, so that what it lacks stops no other. Throws BadInput.
std::vector<Plan> gpuTestPlans(const GpuTestOrder& order);

} // namespace fg
