#pragma once

#include "core/measure/quantity.h"

#include <algorithm>

namespace fg {

/// How a job's time divides into computing and waiting for storage. It holds what will happen if no more data comes,
/// so the reporter can read it at any later time without the worker's help. Time that is in neither total is the
/// agent's own lateness.
struct GpuClock {
    /// The totals run up to here.
    RunTime at{};
    Duration busy{};
    Duration stall{};
    /// The end of the last step whose batch is ready.
    RunTime busyUntil{};
    RunTime stallFrom = never;

    void advanceTo(RunTime time)
    {
        busy += std::max(std::min(time, busyUntil) - at, 0ns);
        stall += time > stallFrom ? time - std::max(at, stallFrom) : 0ns;
        at = time;
    }
};

} // namespace fg
