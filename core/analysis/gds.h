#pragma once

#include "core/analysis/result.h"

namespace fg {

/// Whether a run's data went between the storage and the GPUs by GPUDirect Storage, or through the CPU's memory. The
/// engine `cuda` does the latter by design.
enum class GdsPath : std::uint8_t { NotUsed, Direct, Fallback, Unproven, HostMemory };

/// "not used", "direct", "fallback", "unproven", "host memory".
std::string_view nameOf(GdsPath path);

struct GdsFinding {
    GdsPath path = GdsPath::NotUsed;
    /// Whole sentences. There is no evidence for NotUsed, and a remedy only for Fallback and Unproven.
    std::string evidence;
    std::string remedy;
    /// The node that the evidence speaks of.
    std::string host;
};

inline constexpr std::string_view hostMemoryByDesign =
    "The cuda engine goes through pinned host memory by design, and does not use GPUDirect Storage.";

/// By its engine, or by a command that asks gdsio or fio for it.
bool meansToUseGds(const Run& run);

/// Direct only if it is so on every node, and Fallback if it is so on any. NotUsed unless the run goes to GPU memory,
/// or the counters of nvidia-fs moved.
GdsFinding gdsOf(const Result& result);
/// The worst of several runs.
GdsFinding gdsOf(std::span<const Result> results);

/// "The direct path is proven. On gpu01, ...". Empty for any other verdict, as caveats and the run's remarks give
/// those.
std::string directPathRemark(std::span<const Result> results);

} // namespace fg
