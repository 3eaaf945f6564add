#pragma once

#include "plots/axes.h"

#include <QSize>

namespace fg {

enum class Trace : std::uint8_t {
    /// A line from left to right, with a marker now and then.
    Line,
    /// The same through a few points, each with a marker. The series stand a little apart, so that none hides another.
    Dodged,
    /// A marker on every point, and a line through them in their order, whichever way it turns.
    Path,
    Points,
};

/// A figure's axes and data.
struct Drawing {
    Axis x;
    Axis y;
    std::vector<Series> series;
    Trace trace = Trace::Line;
    /// Each line in dashes of its own, which tell it apart in grey.
    bool dashed = false;
};

/// In pixels from the bottom left of the data's area, and all within it: Qt's SVG cannot clip.
struct Stroke {
    std::size_t candidate = 0;
    std::vector<Point> points;
    /// Too busy for a wide pen, which would blot it and take ten times as long.
    bool fine = false;
    bool dashed = false;
};

/// In the order in which they are painted.
struct Strokes {
    std::vector<Stroke> lines;
    std::vector<Stroke> markers;
};

/// Where lines coincide they take turns on top, so that every colour shows.
Strokes strokesOf(const Drawing& drawing, QSize size);

} // namespace fg
