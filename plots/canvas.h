#pragma once

#include "plots/axes.h"

#include <QWidget>

namespace fg {

enum class Trace : std::uint8_t {
    /// A line from left to right, with a marker now and then.
    Line,
    /// A marker on every point, and a line through them in their order, whichever way it turns.
    Path,
    Points,
};

/// Everything that a figure shows beneath its title and cursor.
struct Drawing {
    Axis x;
    Axis y;
    std::vector<Series> series;
    Trace trace = Trace::Line;
    /// The plot is shaded from its left edge to here.
    double shadedTo = 0;
};

/// Draws with QCustomPlot. Its header takes seconds to compile, so nothing else includes it.
class Canvas : public QWidget {
public:
    explicit Canvas(QWidget* parent);

    /// `area` is where the data goes; the axes' labels lie around it.
    void draw(const Drawing& drawing, const QRect& area);
};

} // namespace fg
