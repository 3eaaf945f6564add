#pragma once

#include "core/record/interval.h"

#include <span>
#include <vector>

namespace fg {

/// The figures of one tick that can make it stand out among its neighbours.
struct Profile {
    struct Operation {
        std::optional<Duration> p99;
        Duration max{};
        std::uint64_t count = 0;
        std::uint64_t bytes = 0;
    };

    explicit Profile(const Interval& interval);

    std::int64_t tick;
    Duration length;
    std::map<std::string, Operation, std::less<>> ops;
    /// A node completed nothing, so the age of what it waits for stands in for its latency.
    std::optional<Duration> frozenFor;
    std::optional<double> stall;
};

/// The ticks that hold the extremes of each figure. Those marked true are peaks: the highest p99 of an operation, or
/// the most stall.
std::map<std::int64_t, bool> outlineOf(std::span<const Profile> ticks);

} // namespace fg
