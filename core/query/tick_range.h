#pragma once

#include "core/record/run.h"
#include "core/record/series.h"

#include <span>

namespace fg {

inline Duration fromSeconds(double seconds)
{
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// The ticks in [from, to).
struct TickRange {
    std::int64_t from = 0;
    std::int64_t to = 0;
};

/// Those that the time touches, widened to whole `grain`s, and within the run. Empty when it lies outside.
TickRange ticksOf(Band time, const Timeline& timeline, std::int64_t grain = 1);
Band timeOf(TickRange ticks, const Timeline& timeline);

/// The last run's, as long as the longest: a final flush or checkpoint gives each a length of its own.
Timeline timelineOf(std::span<const Run* const> runs);
/// A plan's interval can change between repeats, and only ticks of one length line up: these have the last one's.
std::vector<const Run*> repeatsInStep(std::span<const Run* const> runs);

} // namespace fg
