#pragma once

#include "core/analysis/standing.h"
#include "core/query/views.h"

namespace fg {

/// The governing metric, two more, and then any parts that add up to the first.
std::vector<Metric> cardMetrics(const Run& run);

/// `baseline` is null when there is nothing to compare with.
Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline);
/// With these figures in place of the workload's own.
Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline, std::span<const Metric> metrics);

/// A card's figures alone, which need none of the nodes' totals.
std::vector<Figure> figuresOf(const Standing& standing, const Standing* baseline, std::span<const Metric> metrics);

/// "2.10× (1.90–2.30)", "+9.6 points (8.1 to 11.0)", "no clear difference".
std::string comparisonText(const Metric& metric, const Standing& baseline, const Standing& candidate);

} // namespace fg
