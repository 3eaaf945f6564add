#pragma once

#include "core/query/evidence_signals.h"
#include "core/record/measured_stall.h"

namespace fg {

class StoreReader;

/// The profiler's traces that belong to a run, by rank, with `laidAt` on that run's time axis.
///
/// Of a watched job, they are those of every import that is not excluded. An import's own axis begins with its first
/// trace. Any other run has none. Throws BadInput.
std::vector<RankTrace> tracesOf(const StoreReader& store, const Run& run);
/// The watched job on which an import of traces was laid, if the evaluation has it.
std::optional<Run> watchUnder(const StoreReader& store, const Run& imported);
/// Each watched job, and each import of traces that lies on none.
std::vector<Run> jobsAmong(std::span<const Run> runs);

// For Evidence.

/// None for a run without traces.
std::vector<RunDetail::Statement> statementsOnTraces(const StoreReader& store, const Run& run);
SignalFigure stallFigureOf(const Run& run, std::size_t candidate, std::span<const RankTrace> traces);
/// The worst rank first.
CaptionedCells rankCellsOf(std::span<const RankTrace> traces);

} // namespace fg
