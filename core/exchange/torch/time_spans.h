#pragma once

#include "core/measure/quantity.h"

#include <deque>

namespace fg {

struct TimeSpan {
    Duration from{};
    Duration to{};

    [[nodiscard]] Duration length() const { return to - from; }
    auto operator<=>(const TimeSpan&) const = default;
};

/// A deque, since a vector needs three times its size while it grows.
using TimeSpans = std::deque<TimeSpan>;

/// Sorts them, and joins those that touch.
void unite(TimeSpans& spans);
/// The parts of united spans that lie within another.
TimeSpans partsWithin(const TimeSpans& united, TimeSpan within);
/// Their length, without a copy.
Duration timeWithin(const TimeSpans& united, TimeSpan within);

} // namespace fg
