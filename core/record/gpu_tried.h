#pragma once

#include <string>
#include <string_view>
#include <vector>

// What of feedgauge has run on real GPUs, and what only on stand-ins for NVIDIA's libraries. A test holds
// docs/gpudirect.md to this.
namespace fg::tried {

/// Shown wherever a run, a plan or a comparison uses that part. Empty once it has run on real hardware.
inline constexpr std::string_view cudaEngine = "feedgauge's cuda engine is untried on real hardware.";
inline constexpr std::string_view cufileEngine = "feedgauge's cufile engine is untried on real hardware.";
inline constexpr std::string_view realSteps = "feedgauge's steps on real GPUs are untried on real hardware.";

inline constexpr std::string_view gpuProbe = "Untried on a GPU: only on a stand-in for NVML, and on recorded output.";

} // namespace fg::tried

namespace fg {

struct Run;

/// Those of the notices above that bear on a run.
std::vector<std::string> untriedIn(const Run& run);

} // namespace fg
