#pragma once

#include "core/record/run.h"
#include "core/settings/probing.h"

// How an agent is asked for telemetry.
namespace fg::wire {

/// Answered by Profiled, and then by Sampled for each beat. It replaces any earlier one.
struct Watch {
    std::uint64_t id = 0;
    /// The end of warm-up, on the agent's monotonic clock. Beats are counted from there.
    Duration zero{};
    RunTime from{};
    /// It ends by itself then, unless Unwatch comes sooner.
    RunTime until{};
    /// Empty on a server.
    std::string path;
    bool isServer = false;
    Probing probing;
};
struct Unwatch {
    RunTime at{};
};
/// Sent again when there is more to say, which adds to what was said.
struct Profiled {
    std::uint64_t id = 0;
    Facts facts;
    Facts notCollected;
};
struct Sampled {
    std::uint64_t id = 0;
    /// No more will come.
    bool over = false;
    /// A beat, packed.
    std::string beat;
};

} // namespace fg::wire
