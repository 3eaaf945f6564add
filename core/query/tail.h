#pragma once

#include "core/analysis/metric.h"
#include "core/record/freeze.h"
#include "core/record/run.h"

namespace fg {

/// The metric's value, or not a number. A frozen node completes nothing, and would vanish: for a latency, the age of
/// what it waits for stands in for it. `interval` is the length of one of the run's ticks.
double tailOf(const Metric& metric, const Interval& tick, Duration interval);

/// One past the last tick in which what waits can be an operation of the workload, and not the final flush.
std::int64_t endOfWork(const Run& run);

} // namespace fg
