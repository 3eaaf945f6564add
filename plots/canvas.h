#pragma once

#include "plots/traces.h"

#include <QRect>

#include <functional>

class QPaintDevice;
class QPainter;
class QWidget;

namespace fg {

/// One picture of a figure.
struct Scene {
    Axis x;
    Axis y;
    Strokes strokes;
    QSize size;
    /// Where the data goes; the axes' labels lie around it.
    QRect area;
    bool grid = true;
    std::function<void(QPainter&)> under;
    std::function<void(QPainter&)> over;
};

/// Draws with QCustomPlot, on a screen's buffer and into files alike. Its header takes seconds to compile, so nothing
/// else includes it.
class Canvas {
public:
    explicit Canvas(QWidget& owner);

    void draw(QPaintDevice& device, const Scene& scene);

private:
    class Plot;
    Plot* plot_;
};

/// Whether it paints pixels, and not into an SVG or a PDF.
bool paintsPixels(const QPainter& painter);

} // namespace fg
