#include "plots/traces.h"

#include "plots/reduce.h"
#include "plots/theme.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr int pixelsBetweenMarkers = 110;
constexpr int pixelsPerTurn = 12;

using Points = std::vector<Point>;

/// Only a time axis is ever narrower than its data, and a line must keep its slope up to the edge.
Points inPixels(std::span<const Point> points, const Drawing& drawing, QSize size)
{
    const Axis& x = drawing.x;
    Points pixels;
    pixels.reserve(points.size());
    for (const Point& point : points) {
        const double share = x.logarithmic ? x.shareOf(point.x) : (point.x - x.low) / (x.high - x.low);
        const double y = std::isfinite(point.y) ? drawing.y.shareOf(point.y) * size.height() : NAN;
        pixels.push_back({share * size.width(), y});
    }
    return pixels;
}

/// Not a number where the line is not.
double heightAt(std::span<const Point> line, double x)
{
    const auto after = std::ranges::lower_bound(line, x, {}, &Point::x);
    if (after != line.end() && after->x == x) {
        return after->y;
    }
    if (after == line.end() || after == line.begin()) {
        return NAN;
    }
    const Point before = *(after - 1);
    return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

void appendCut(Points& cut, std::span<const Point> line, double from, double to)
{
    for (Point point : pointsAround(line, from, to)) {
        if (point.x < from || point.x > to) {
            point.x = std::clamp(point.x, from, to);
            point.y = heightAt(line, point.x);
        }
        cut.push_back(point);
    }
}

/// Without the points that lie level with both their neighbours.
Points straightened(const Points& line)
{
    constexpr double unseen = 0.2;
    Points kept;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const auto level = [&](std::size_t other) { return std::abs(line[other].y - kept.back().y) < unseen; };
        if (at == 0 || at + 1 == line.size() || !level(at) || !level(at + 1)) {
            kept.push_back(line[at]);
        }
    }
    return kept;
}

bool isBusy(const Points& line, int width)
{
    // What a segment costs before its first pixel, and what a line may cost for each pixel of the plot's width.
    constexpr double perSegment = 6;
    constexpr double allowed = 5;
    double ink = 0;
    for (std::size_t at = 1; at < line.size(); ++at) {
        const double rise = std::abs(line[at].y - line[at - 1].y);
        ink += std::isnan(rise) ? 0 : rise + perSegment;
    }
    return ink > allowed * std::max(width, 400);
}

/// The stretches of lines that must be painted again, because it is their turn above those that hide them.
std::vector<Stroke> turnsOf(const std::vector<Stroke>& lines, int width)
{
    const double near = 1.2 * textScale();
    const int length = scaled(pixelsPerTurn);
    std::vector<Stroke> turns(lines.size());
    std::vector<std::array<double, 3>> heights(lines.size());
    for (int turn = 0; turn * length < width; ++turn) {
        const double from = turn * length;
        const double to = std::min<double>(from + length, width);
        std::ranges::transform(lines, heights.begin(), [&](const Stroke& line) {
            return std::array{heightAt(line.points, from), heightAt(line.points, (from + to) / 2),
                              heightAt(line.points, to)};
        });
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const auto coincides = [&](const std::array<double, 3>& other) {
                return std::ranges::equal(heights[line], other,
                                          [&](double a, double b) { return std::abs(a - b) < near; });
            };
            const auto own = heights.begin() + static_cast<std::ptrdiff_t>(line);
            const auto beneath = std::count_if(heights.begin(), own, coincides);
            const auto above = std::count_if(own + 1, heights.end(), coincides);
            if (above > 0 && turn % (beneath + above + 1) == beneath) {
                turns[line].candidate = lines[line].candidate;
                turns[line].fine = lines[line].fine;
                appendCut(turns[line].points, lines[line].points, from, to);
                turns[line].points.push_back({to, NAN});
            }
        }
    }
    std::erase_if(turns, [](const Stroke& turn) { return turn.points.empty(); });
    return turns;
}

void addLine(Strokes& strokes, const Drawing& drawing, std::size_t index, QSize size)
{
    const Series& series = drawing.series[index];
    const Axis& x = drawing.x;
    const Points whole = inPixels(
        reduceToColumns(pointsAround(series.points, x.low, x.high), x.low, x.high, size.width()), drawing, size);
    Points line;
    appendCut(line, whole, 0, size.width());
    line = straightened(line);
    const bool fine = isBusy(line, size.width());
    strokes.lines.push_back({series.candidate, std::move(line), fine});

    // Staggered, so that lines which coincide still show whose they are.
    const double spacing = scaled(pixelsBetweenMarkers);
    const double stagger = (static_cast<double>(index) + 0.5) / static_cast<double>(drawing.series.size());
    Points marked = markedPoints(whole, stagger * spacing, spacing);
    std::erase_if(marked, [&](const Point& point) { return point.x < -0.5 || point.x > size.width() + 0.5; });
    strokes.markers.push_back({series.candidate, std::move(marked)});
}

void addPoints(Strokes& strokes, const Drawing& drawing, std::size_t index, QSize size)
{
    const Series& series = drawing.series[index];
    Points points = inPixels(series.points, drawing, size);
    if (drawing.trace == Trace::Dodged) {
        const auto count = static_cast<double>(drawing.series.size());
        const double apart = std::min(7.0, 32 / count) * textScale();
        for (Point& point : points) {
            point.x += (static_cast<double>(index) - ((count - 1) / 2)) * apart;
        }
    }
    if (drawing.trace != Trace::Points) {
        strokes.lines.push_back({series.candidate, points});
    }
    std::erase_if(points, [](const Point& point) { return std::isnan(point.y); });
    strokes.markers.push_back({series.candidate, std::move(points)});
}

} // namespace

Strokes strokesOf(const Drawing& drawing, QSize size)
{
    Strokes strokes;
    for (std::size_t index = 0; index < drawing.series.size(); ++index) {
        (drawing.trace == Trace::Line ? addLine : addPoints)(strokes, drawing, index, size);
    }
    if (drawing.dashed) {
        // What lies beneath shows through the gaps.
        std::ranges::for_each(strokes.lines, [](Stroke& line) { line.dashed = true; });
    } else if (drawing.trace == Trace::Line || drawing.trace == Trace::Dodged) {
        std::ranges::move(turnsOf(strokes.lines, size.width()), std::back_inserter(strokes.lines));
    }
    return strokes;
}

} // namespace fg
