#pragma once

#include "core/measure/quantity.h"

#include <cstdint>
#include <string>

// How an agent makes a fault and undoes it.
namespace fg::wire {

/// Answered by FaultNews at each change. An id that the agent knows only asks for its latest news again.
struct Inject {
    std::uint64_t id = 0;
    /// Only find out whether the fault could be made.
    bool trial = false;
    /// The end of warm-up, on the agent's monotonic clock.
    Duration zero{};
    RunTime from{};
    RunTime until{};
    /// Two lines for `sh`, or else an interface. With none of them, it only asks for news.
    std::string start;
    std::string stop;
    std::string interface;
    /// For the commands' environment.
    std::string candidate;
};
/// All that has happened so far, so that any one of them may be missed but the last.
struct FaultNews {
    std::uint64_t id = 0;
    /// The fault may be in force from `from` on, and once it is `undone`, no longer after `until`.
    bool made = false;
    RunTime from{};
    bool undone = false;
    RunTime until{};
    /// No more news will come.
    bool over = false;
    std::string problem;
};

} // namespace fg::wire
