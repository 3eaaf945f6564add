#pragma once

#include "core/analysis/standing.h"
#include "core/query/views.h"

namespace fg {

/// "read", or "write" for a workload that mostly writes.
std::string mainOperation(const Run& run);

/// `baseline` is null when there is nothing to compare with.
Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline);

} // namespace fg
