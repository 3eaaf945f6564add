#pragma once

#include "core/exchange/foreign.h"
#include "core/record/reported.h"

namespace fg {

/// What is no number, or is negative, is left out. Throws BadInput, without a file's name, for what is out of range.
ReportedFigures figuresOf(const ForeignOperations& operations);
ReportedFigures figuresOf(const ForeignRun& run);

/// Its course over time. Empty when it has none.
std::vector<Interval> courseOf(const ForeignRun& run);
/// For a run without a course: one tick of that length with its histograms, or else none.
std::vector<Interval> tickOfTotals(const ForeignRun& run, Duration length);

} // namespace fg
