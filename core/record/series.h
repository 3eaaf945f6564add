#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace fg {

/// A `y` that is not a number is a gap: nothing is known there.
struct Point {
    double x = 0;
    double y = 0;
};

/// One candidate's line in a figure, in order of `x`.
struct Series {
    std::string name;
    /// The candidate's place in the evaluation, which gives it its colour and marker.
    std::size_t candidate = 0;
    std::vector<Point> points;
};

} // namespace fg
