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

    /// The part of the stall that was for checkpoints, and the time in which one was being written.
    Duration checkpointStall{};
    Duration savingTime{};
    /// In a job that spans nodes: the part of the stall in which this node was not ready. A verdict can lower such a
    /// job's totals, where they were foreseen too high.
    Duration heldOthers{};
    bool waitsForCheckpoint = false;
    bool saving = false;
    bool holdsOthers = false;
    bool spansNodes = false;

    void advanceTo(RunTime time)
    {
        busy += std::max(std::min(time, busyUntil) - at, 0ns);
        const Duration waited = time > stallFrom ? time - std::max(at, stallFrom) : 0ns;
        stall += waited;
        checkpointStall += waitsForCheckpoint ? waited : 0ns;
        heldOthers += holdsOthers ? waited : 0ns;
        savingTime += saving ? time - at : 0ns;
        at = time;
    }
};

} // namespace fg
