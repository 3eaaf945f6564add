#pragma once

#include "core/analysis/standing.h"
#include "core/query/views.h"

namespace fg {

/// `baseline` is null when there is nothing to compare with.
Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline);

} // namespace fg
