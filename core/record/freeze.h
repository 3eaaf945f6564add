#pragma once

#include "core/record/interval.h"

namespace fg {

/// How long a node has been frozen at the end of this tick. None when all are moving. `interval` is the length of one
/// of the run's ticks.
inline std::optional<Duration> frozenFor(const Interval& tick, Duration interval)
{
    const Flow& flow = tick.flow;
    const bool frozen =
        flow.oldest > 0ns && (!flow.firstCompletion || std::min(flow.oldest, flow.longestGap) >= interval);
    return frozen ? std::optional(flow.oldest) : std::nullopt;
}

} // namespace fg
