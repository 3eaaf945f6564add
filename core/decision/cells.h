#pragma once

#include "core/analysis/standing.h"
#include "core/record/document.h"

// The cells that many tables have.
namespace fg {

/// In the one unit that a spreadsheet uses for all such values.
doc::Number numberOf(double value, Unit unit);

/// "1.90 ms", or "unknown".
doc::Cell figureCell(std::optional<double> value, Unit unit);
/// The pooled value, marked as on a card.
doc::Cell figureCell(const Standing& standing, const Metric& metric);
doc::Cell countCell(std::size_t count);

} // namespace fg
