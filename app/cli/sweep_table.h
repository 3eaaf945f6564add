#pragma once

#include "core/query/sweep_views.h"

namespace fg {

/// Each candidate at each value, with its knee marked.
std::string sweepTable(const SweepView& view, std::string_view indent);

} // namespace fg
