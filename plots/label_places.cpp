#include "plots/label_places.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

/// In order of preference. A load curve runs right and then up, so below and to the right are mostly free.
constexpr auto directions =
    std::to_array<QPointF>({{1, 0}, {0, 1}, {1, 1}, {0, -1}, {-1, 0}, {-1, -1}, {1, -1}, {-1, 1}});

bool crosses(const QLineF& line, const QRectF& box)
{
    // A line through a box meets one of its diagonals.
    return box.contains(line.p1()) || box.contains(line.p2()) ||
           line.intersects({box.topLeft(), box.bottomRight()}) == QLineF::BoundedIntersection ||
           line.intersects({box.topRight(), box.bottomLeft()}) == QLineF::BoundedIntersection;
}

} // namespace

std::optional<QRectF> LabelPlaces::place(QPointF point, QSizeF size, double gap)
{
    std::optional<QRectF> found;
    std::ptrdiff_t fewest = std::ssize(lines_) + 1;
    for (const QPointF direction : directions) {
        const double away = gap / std::hypot(direction.x(), direction.y());
        QRectF box({}, size);
        box.moveCenter(
            point + QPointF(direction.x() * (away + (size.width() / 2)), direction.y() * (away + (size.height() / 2))));
        if (!bounds_.contains(box) ||
            std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); })) {
            continue;
        }
        const auto crossings = std::ranges::count_if(lines_, [&](const QLineF& line) { return crosses(line, box); });
        if (crossings < fewest) {
            fewest = crossings;
            found = box;
        }
    }
    if (found) {
        keepClear(*found);
    }
    return found;
}

} // namespace fg
