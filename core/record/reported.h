#pragma once

#include "core/record/interval.h"

// Another tool reports figures, where we keep samples. They lie among an Interval's counters, each with the number of
// parts that gave it. So merged intervals know a figure only if all parts did, and no percentile is ever averaged.
namespace fg {

/// By a metric's name ("read.iops", "read.p99.9", "gpu.stall"), or OP.count, OP.bytes, OP.errors or OP.mean.
using ReportedFigures = std::map<std::string, double, std::less<>>;

/// Larger figures would not fit a counter.
bool isReportable(std::string_view name, double value);

/// It has an empty tally for each operation. `length` is 0 when it is not known.
Interval reportedInterval(const ReportedFigures& figures, Duration length);
/// Gives the operation all its samples, from which its latencies can then be pooled.
void addSamples(Interval& reported, const std::string& operation, const Histogram& latency);

bool isReported(const Interval& interval);
/// Of a reported interval, or of several merged. None when it is not known.
std::optional<double> reportedFigure(const Interval& interval, std::string_view name);

/// An operation's "count", "bytes" or "errors", in any interval. None when it is not known.
std::optional<std::uint64_t> amountIn(const Interval& interval, std::string_view operation, std::string_view amount);

} // namespace fg
