#pragma once

#include "app/cli/json_parts.h"
#include "core/analysis/gds.h"

namespace fg {

class Grounds;

/// Null for NotUsed.
Json gpuPathJson(const GdsFinding& finding);
Json gpuPathJson(const Result& result);
/// A row for each workload, scale, candidate and engine, where one of the engines goes to GPU memory.
Json enginesJson(const Grounds& grounds);

} // namespace fg
