#pragma once

#include "core/analysis/standing.h"

namespace fg {

/// The mean of one candidate's repeats with its one-sample 95% t interval, which takes two. It is geometric, but for
/// stall and where a value is zero, and never narrower than the instrument resolves. None without values.
/// With `repeats`, the interval that so many would give at the same mean and spread.
std::optional<Estimate> meanOfRepeats(const Metric& metric, std::span<const double> values, std::size_t repeats = 0);
std::optional<Estimate> meanOfRepeats(const Metric& metric, const Standing& standing);

/// "1.80 to 2.10 ms", "950 µs to 1.10 ms".
std::string boundsText(const Estimate::Bounds& bounds, Unit unit);

} // namespace fg
