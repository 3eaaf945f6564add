#pragma once

#include "core/measure/quantity.h"

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace fg {

/// A `y` that is not a number is a gap: nothing is known there.
struct Point {
    double x = 0;
    double y = 0;
};

/// A stretch of time, such as the ticks in which a checkpoint was being written.
struct Band {
    double from = 0;
    double to = 0;

    bool operator==(const Band&) const = default;
};

/// One candidate's line in a figure. Outside a `LoadLine`, its points are in order of `x`.
struct Series {
    std::string name;
    /// The candidate's place in the evaluation, which gives it its colour and marker.
    std::size_t candidate = 0;
    std::vector<Point> points;
    /// Whether the figures come from anything but real storage.
    bool simulated = false;
    /// In order, and apart.
    std::vector<Band> bands;
    /// In a test of failure: from when the fault was made until it was undone.
    std::optional<Band> fault;
};

/// One candidate in a sweep: p99 in nanoseconds against throughput, with a point or a gap for each value.
struct LoadLine {
    Series pooled;
    /// The lowest and the highest repeat, on each axis.
    std::vector<Point> least;
    std::vector<Point> most;
    /// The places of the values whose p99 rests on unfinished work.
    std::set<std::size_t> lowerBounds;
    /// The place of the value at which the knee was found.
    std::optional<std::size_t> knee;
    /// False when the repeats of other values overlap it.
    bool kneeIsClear = true;
};

struct LoadFigure {
    /// The setting that was swept, and its values.
    std::string key;
    std::vector<std::string> values;
    /// Whether there is anything between two values, so that a line may join them.
    bool continuous = true;
    std::vector<LoadLine> lines;
    /// Of throughput: bytes, or else operations, per second.
    Unit unit = Unit::BytesPerSecond;
};

} // namespace fg
