#pragma once

#include "core/measure/quantity.h"

#include <cstdint>
#include <string>

// How an agent makes a fault and undoes it. Times are on its monotonic clock.
namespace fg::wire {

/// Answered by FaultNews.
struct Inject {
    std::uint64_t id = 0;
    Duration from{};
    Duration until{};
    std::string start;
    std::string stop;
    std::string interface;
};
struct FaultNews {
    std::uint64_t id = 0;
    Duration at{};
    bool undone = false;
    std::string problem;
};

} // namespace fg::wire
