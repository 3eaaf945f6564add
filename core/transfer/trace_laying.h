#pragma once

#include "core/record/measured_stall.h"

// Where a profiler's trace lies in the time that a job was watched.
namespace fg {

/// The watched node that wrote it, by the host that it names or that begins its file's name. Null if that is not known.
const RunNode* nodeOfTrace(const Run& watch, const RankTrace& trace);

/// Where the trace starts on the run's time axis. None if the two share no time. It goes by the clock of the trace's
/// node, or else by the median of the nodes' clocks, or else by the workbench's.
std::optional<RunTime> startOnAxisOf(const Run& watch, const RankTrace& trace);

/// Of the watched jobs that it shares time with, one that saw its node, then one of the candidate, then the one that
/// saw most of it. Null if there is none.
const Run* watchFor(const RankTrace& trace, const std::string& candidate, std::span<const Run> runs);

} // namespace fg
