#pragma once

#include "core/measure/quantity.h"

#include <cstdint>
#include <string>

// How a conversation outlives its connections. Each end counts the other's messages from 0, leaving out those for which
// isPassing() holds, and keeps its own. A new connection then goes on where the counts stand.
namespace fg::wire {

/// Where an agent stands, in its greeting.
struct Standing {
    /// Tells this process from any that takes its place. With 0, nothing can be resumed.
    std::uint64_t agent = 0;
    /// Whether it has had a workbench before.
    bool served = false;
    std::uint64_t requestsHeard = 0;
    /// It still has the reports in [oldestReport, reportsMade).
    std::uint64_t oldestReport = 0;
    std::uint64_t reportsMade = 0;
    Duration clock{};

    /// The run that it holds, by its uuid, and the first report of that. Empty when there is none.
    std::string run;
    std::uint64_t runsFirstReport = 0;
    /// Whether it got a Start, and its `zero`.
    bool started = false;
    Duration zero{};
    /// Whether it was told to end the run early.
    bool stopped = false;
    /// The time in an orderly Stop, or zero.
    RunTime orderlyEnd{};
};

/// Until this, an agent sends nothing on a connection but its greeting and the answers to heartbeats.
struct Attach {
    /// The first report that is wanted.
    std::uint64_t from = 0;
    /// How long it waits for a workbench once its work is done. With zero, its work ends with the link.
    Duration patience{};
    /// A second session under which it answers while it has no workbench, for those who do not know the first.
    std::string alias;
};

/// What is reported from now until the next task belongs to this run, which another workbench may take over.
struct Hold {
    std::string run;
};

/// Another agent of this user is at work on the node, and has lost its workbench.
struct Crowded {};

} // namespace fg::wire
