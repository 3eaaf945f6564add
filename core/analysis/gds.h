#pragma once

#include "core/analysis/result.h"

namespace fg {

/// Whether a run's data went between the storage and the GPUs by GPUDirect Storage, or through the CPU's memory.
enum class GdsPath : std::uint8_t { NotUsed, Direct, Fallback, Unproven };

/// "not used", "direct", "fallback", "unproven".
std::string_view nameOf(GdsPath path);

struct GdsFinding {
    GdsPath path = GdsPath::NotUsed;
    /// Whole sentences. There is no evidence for NotUsed, and no remedy for that or for Direct.
    std::string evidence;
    std::string remedy;
    /// The node that the evidence speaks of.
    std::string host;
};

/// By its engine, or by a command that asks gdsio or fio for it.
bool meansToUseGds(const Run& run);

/// Direct only if it is so on every node, and Fallback if it is so on any. NotUsed unless the run means to use it, or
/// the counters of nvidia-fs moved.
GdsFinding gdsOf(const Result& result);

} // namespace fg
