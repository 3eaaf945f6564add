#pragma once

#include <QLineF>
#include <QRectF>

#include <optional>
#include <vector>

namespace fg {

/// Finds room for labels beside their points, first come first served.
class LabelPlaces {
public:
    explicit LabelPlaces(const QRectF& bounds) : bounds_(bounds) {}

    /// No label will cover it.
    void keepClear(const QRectF& box) { taken_.push_back(box); }
    /// A label will lie on it only for want of another place.
    void avoid(const QLineF& line) { lines_.push_back(line); }
    /// A box of that size, `gap` away from the point. None when there is no room.
    std::optional<QRectF> place(QPointF point, QSizeF size, double gap);

private:
    QRectF bounds_;
    std::vector<QRectF> taken_;
    std::vector<QLineF> lines_;
};

} // namespace fg
