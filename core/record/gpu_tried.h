#pragma once

#include <string_view>

// What of feedgauge has run on real GPUs, and what only on stand-ins for NVIDIA's libraries. A test holds
// docs/gpudirect.md to this.
namespace fg::tried {

/// Shown wherever a run, a plan or a comparison uses that part. Empty once it has run on real hardware.
inline constexpr std::string_view cudaEngine = "feedgauge's cuda engine is untried on real hardware.";
inline constexpr std::string_view cufileEngine = "feedgauge's cufile engine is untried on real hardware.";
inline constexpr std::string_view realSteps = "feedgauge's steps on real GPUs are untried on real hardware.";

inline constexpr std::string_view gpuProbe = "Untried on a GPU: only on a stand-in for NVML, and on recorded output.";

} // namespace fg::tried
