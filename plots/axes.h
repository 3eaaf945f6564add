#pragma once

#include "core/record/series.h"

#include <span>

namespace fg {

struct Tick {
    double value = 0;
    std::string label;
};

struct Axis {
    double low = 0;
    double high = 1;
    bool logarithmic = false;
    std::vector<Tick> ticks;

    /// 0 at `low` and 1 at `high`. What lies outside is put on the nearer end.
    [[nodiscard]] double shareOf(double value) const;
};

// `room` is the number of labels that fit.

/// Logarithmic, in nanoseconds, and at least a decade high so that noise looks like noise.
Axis latencyAxis(std::span<const Series> series, int room);
/// From zero, in round steps of one binary unit.
Axis throughputAxis(std::span<const Series> series, int room);
/// From zero, in operations per second.
Axis rateAxis(std::span<const Series> series, int room);
/// Always 0 to 100%.
Axis percentAxis(int room);
/// From zero to what the series reach, for shares that may all be small.
Axis fittedPercentAxis(std::span<const Series> series, int room);
/// From zero: "500k USD", "1.5M USD".
Axis moneyAxis(std::span<const Series> series, std::string_view currency, int room);
/// Whichever of those suits the unit.
Axis valueAxis(Unit unit, std::span<const Series> series, int room);
/// Seconds, labelled m:ss, or h:mm:ss if it reaches an hour, with as many decimals as its steps need.
Axis timeAxis(double from, double to, int room);
/// "2:27", "0:01.5", "1:02:03".
std::string clockText(double time);
/// "2 ms", for a round number of nanoseconds.
std::string roundLatencyText(double nanoseconds);
/// "897,024 USD", or "unknown".
std::string moneyText(double amount, std::string_view currency);

/// Where a percentile lies on the axis of nines: 90 at 1, 99 at 2, 99.9 at 3.
double ninesOf(double percentile);
/// From p50 to the first whole nine that covers the series, whose `x` are nines.
Axis ninesAxis(std::span<const Series> series);

} // namespace fg
