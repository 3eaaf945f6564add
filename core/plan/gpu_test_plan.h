#pragma once

#include "core/plan/plan.h"

namespace fg {

/// The one candidate of `feedgauge gpu-test`. It has a workspace of its own on the path.
inline constexpr std::string_view gpuTestCandidate = "GPU test";

/// Short runs of one way to the GPUs. Each part is a plan of its own, so that what it lacks stops no other.
struct GpuTestPart {
    /// "cuda", "cufile", "training".
    std::string name;
    Plan plan;
};

/// `reach` is a plan of one node and no work, and `path` is absolute. Throws BadInput.
std::vector<GpuTestPart> gpuTestParts(const Plan& reach, const std::string& path, std::size_t gpus);

} // namespace fg
