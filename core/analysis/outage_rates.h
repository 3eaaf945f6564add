#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <span>
#include <vector>

namespace fg {

/// All nodes together in one tick.
struct TickRate {
    RunTime from{};
    RunTime to{};
    double perSecond = 0;
    std::uint64_t errors = 0;
};

/// Of the former level.
inline constexpr double recoveredShare = 0.9;
/// For how long throughput must stay there.
inline constexpr Duration holdFor = 5s;

/// Throughput, set against its level before a moment. It is judged by its mean over a window of whole ticks: the
/// shortest, from a second up, in which it was steady before. So a job that reads in bursts does not seem to fail.
class Levels {
public:
    /// The ticks are in order, with none missing, and outlive this.
    Levels(std::span<const TickRate> ticks, RunTime moment);

    /// 0 when nothing was moved before the moment, or less than a window lies after it. The rest then means nothing.
    [[nodiscard]] double former() const { return former_; }
    [[nodiscard]] Duration window() const;
    /// Whether it would have passed for recovered all the time before the moment.
    [[nodiscard]] bool wasSteady() const { return lowestShare(0, before_) >= recoveredShare; }

    /// The lowest share of the former level, from the moment until `to`.
    [[nodiscard]] double lowestUntil(RunTime to) const;
    /// The first tick that is low, in the first window after the moment that is.
    [[nodiscard]] const TickRate* firstLow() const;
    /// The first time from `soonest` on from which it stays at the recovered share until `holdFor` after both that
    /// time and `calm`, or until the run ends.
    [[nodiscard]] std::optional<RunTime> holdsFrom(RunTime soonest, RunTime calm) const;

private:
    [[nodiscard]] double shareOver(std::size_t first, std::size_t count) const;
    /// Among the windows that lie within these ticks.
    [[nodiscard]] double lowestShare(std::size_t first, std::size_t end) const;
    [[nodiscard]] std::size_t ticksEndedBy(RunTime time) const;

    std::span<const TickRate> ticks_;
    /// What was moved before each tick, and in all.
    std::vector<double> sums_;
    std::size_t before_;
    std::size_t width_ = 1;
    double former_ = 0;
};

} // namespace fg
