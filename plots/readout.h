#pragma once

#include "core/measure/quantity.h"
#include "core/record/series.h"

#include <QRect>
#include <QString>

#include <optional>
#include <span>

class QPainter;

namespace fg {

struct Reading {
    std::size_t candidate = 0;
    QString name;
    /// "0.80 ms", or a dash in a gap.
    QString value;
    std::optional<Point> point;
    bool inCheckpoint = false;
    /// False for what is not a candidate, and so has no marker and must keep its name.
    bool marked = true;
};

/// Every candidate's value at one moment, or at one value of a sweep.
struct Readout {
    QString place;
    std::vector<Reading> readings;

    /// "2:27, Vendor A 0.80 ms, Vendor B 66.0 ms in a checkpoint".
    [[nodiscard]] QString text() const;
};

/// A part of a figure, and the values there.
struct Spot {
    QRectF area;
    Readout readout;
    /// Where a line marks it, if it is a place on the x axis.
    std::optional<double> x;
};

/// Gives each spot the part of `area` that is nearer to its `x` than to any other's. They are in order of `x`.
void shareColumns(std::span<Spot> spots, const QRect& area);

Readout readoutAt(double time, std::span<const Series> series, Unit unit);

/// With names that let it fit in `width` pixels. The words that all of them share are the first to go.
Readout fitted(const Readout& readout, int width);

/// Paints it on one line in `row`, as near to `centre` as it can, shortening and then dropping the names. If even the
/// values have no room there, it goes below the data's `area`, and only as a last resort on it, in several lines.
void paintReadout(QPainter& painter, const Readout& readout, const QRect& row, const QRect& area, int centre);

} // namespace fg
