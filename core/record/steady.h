#pragma once

#include "core/record/run.h"

#include <span>

namespace fg {

/// How many consecutive rounds are judged together.
inline constexpr std::size_t steadyWindow = 5;
inline constexpr double steadyRangePercent = 20;
inline constexpr double steadySlopePercent = 10;

/// How much some rounds differ, as percentages of their mean.
struct Variation {
    /// From the lowest to the highest.
    double rangePercent = 0;
    /// How far the least-squares line moves from the first round to the last. Negative when it falls.
    double slopePercent = 0;

    [[nodiscard]] bool isSteady() const;
};

/// Of the last five rounds. None when there are fewer, or when they moved no data: hung storage is not steady.
std::optional<Variation> variationOf(std::span<const double> rounds);

/// How a run with `until_steady` has settled so far.
struct Settling {
    Duration round{};
    /// The bytes per second of all nodes together, in each round.
    std::vector<double> rounds;

    /// True when steady, false when it has given up, and none while more rounds are due.
    [[nodiscard]] std::optional<bool> reached() const;
    /// "7 rounds of 1min (over the last 5: range 3.1%, slope -1.2%)".
    [[nodiscard]] std::string text() const;
    /// They are kept with the run's first node.
    [[nodiscard]] Facts facts() const;
};

/// None for a run without `until_steady`.
std::optional<Settling> settlingOf(const Run& run);

namespace fact {
inline constexpr std::string_view steadyPrefix = "steady.";
} // namespace fact

} // namespace fg
