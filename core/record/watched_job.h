#pragma once

#include "core/record/run.h"

// A run that only watched the user's own job. It has telemetry and no ticks, and is never matched or judged. Its
// `startedAt` is exact: its time axis begins at that very second of the workbench's clock.
namespace fg {

/// The kind of its one stream, which has no load. The stream's workload is the job's name.
inline constexpr std::string_view watchKind = "watch";

inline bool isWatch(const Run& run)
{
    return run.lead().kind == watchKind;
}

namespace fact {
/// What the node's own clock showed when the time axis began, in nanoseconds since 1970. Programs on the node stamp
/// their traces by that clock, which may differ from the workbench's.
inline constexpr const char* wallClockAtZero = "clock.wall_at_zero_ns";
} // namespace fact

} // namespace fg
