#pragma once

#include "core/analysis/standing.h"

namespace fg {

/// Those with complete runs and a value of the metric, the best first.
std::vector<const Standing*> rankedOn(const Metric& metric, std::span<const Standing> standings);

/// The first of them, if it is proven better than every other. Null if it is not, or has no rival.
const Standing* clearLeaderOn(const Metric& metric, std::span<const Standing> standings);

} // namespace fg
