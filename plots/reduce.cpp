#include "plots/reduce.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fg {
namespace {

bool isKnown(const Point& point)
{
    return std::isfinite(point.y);
}

void appendExtremes(std::vector<Point>& reduced, std::span<const Point> column)
{
    const Point* trough = nullptr;
    const Point* peak = nullptr;
    const Point* gap = nullptr;
    for (const Point& point : column) {
        if (!isKnown(point)) {
            gap = &point;
            continue;
        }
        trough = trough == nullptr || point.y < trough->y ? &point : trough;
        peak = peak == nullptr || point.y >= peak->y ? &point : peak;
    }
    for (const Point& point : column) {
        if (&point == gap) {
            reduced.push_back({.x = point.x, .y = std::numeric_limits<double>::quiet_NaN()});
        } else if (&point == trough || &point == peak) {
            reduced.push_back(point);
        }
    }
}

} // namespace

std::span<const Point> pointsAround(std::span<const Point> points, double from, double to)
{
    const auto first = std::ranges::upper_bound(points, from, {}, &Point::x);
    const auto last = std::ranges::lower_bound(first, points.end(), to, {}, &Point::x);
    return {first == points.begin() ? first : first - 1, last == points.end() ? last : last + 1};
}

std::vector<Point> reduceToColumns(std::span<const Point> points, double from, double to, int columns)
{
    const double width = (to - from) / std::max(columns, 1);
    std::vector<Point> reduced;
    while (!points.empty()) {
        const double edge = from + ((std::floor((points.front().x - from) / width) + 1) * width);
        const auto end = std::ranges::find_if(points.subspan(1), [&](const Point& point) { return point.x >= edge; });
        const auto count = static_cast<std::size_t>(end - points.begin());
        appendExtremes(reduced, points.first(count));
        points = points.subspan(count);
    }
    return reduced;
}

std::vector<Band> reduceToColumns(std::span<const Band> bands, double from, double to, int columns)
{
    const double column = (to - from) / std::max(columns, 1);
    std::vector<Band> reduced;
    for (const Band& band : bands) {
        if (band.to <= from || band.from >= to) {
            continue;
        }
        const bool touches = !reduced.empty() && band.from < reduced.back().to + column;
        Band& shown = touches ? reduced.back() : reduced.emplace_back(band);
        shown.from = std::clamp(shown.from, from, to - column);
        shown.to = std::min(std::max(band.to, shown.from + column), to);
    }
    return reduced;
}

std::vector<Point> markedPoints(std::span<const Point> points, double first, double spacing)
{
    const auto knownAt = [&](std::size_t at) { return at < points.size() && isKnown(points[at]); };
    std::vector<Point> marked;
    double next = first;
    for (std::size_t at = 0; at < points.size(); ++at) {
        const bool alone = (at == 0 || !knownAt(at - 1)) && !knownAt(at + 1);
        // A line that ends before its first marker is due would otherwise have only its colour.
        const bool lastChance = marked.empty() && !knownAt(at + 1);
        if (knownAt(at) && (alone || lastChance || points[at].x >= next)) {
            marked.push_back(points[at]);
            next = first + ((std::floor((points[at].x - first) / spacing) + 1) * spacing);
        }
    }
    return marked;
}

} // namespace fg
