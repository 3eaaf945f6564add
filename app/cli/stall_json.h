#pragma once

#include "app/cli/json_parts.h"
#include "core/record/measured_stall.h"

namespace fg {

class StoreReader;

/// A run's `gpu`, with the basis "measured". Null without traces.
Json measuredGpuJson(std::span<const RankTrace> traces);
/// One entry of `results` for an import of traces, with the keys that scripts expect of every run.
std::string profilerRunJson(const StoreReader& store, const Run& run);

} // namespace fg
