#include "plots/time_plot.h"

#include "plots/marker.h"
#include "plots/reduce.h"
#include "plots/theme.h"

#include <QPainter>

#include <cmath>

namespace fg {
namespace {

/// The lowest and the highest value in sight. A point stands for the tick that ends at it, so the next one counts.
void addExtremes(Series& extremes, std::span<const Series> all, Band sight)
{
    for (const Series& series : all) {
        double least = INFINITY;
        double most = 0;
        for (const Point& point : pointsAround(series.points, sight.from, sight.to)) {
            if (point.x >= sight.from && point.y > 0) {
                least = std::min(least, point.y);
                most = std::max(most, point.y);
            }
        }
        extremes.points.insert(extremes.points.end(), {{.y = least}, {.y = most}});
    }
}

} // namespace

TimePlot::TimePlot(Unit unit, TimeCursor& cursor, QWidget* parent) : TimeChart(cursor, parent), unit_(unit) {}

void TimePlot::plot(std::vector<Series> series, double from, double to)
{
    setExtent({from, to});
    setSeries(std::move(series));
    followCursor();
}

void TimePlot::setSharedScale(std::vector<Series> series)
{
    shared_ = std::move(series);
    relayout();
}

void TimePlot::fitAxes(Drawing& drawing, QSize size) const
{
    Series extremes;
    addExtremes(extremes, drawing.series, inSight());
    addExtremes(extremes, shared_, inSight());
    drawing.x = timeAxisFor(size.width());
    drawing.y = valueAxis(unit_, {&extremes, 1}, labelsThatFit(size.height()));
}

void TimePlot::setExactPoints(std::optional<std::vector<Series>> points)
{
    exact_ = std::move(points);
    followCursor();
}

Readout TimePlot::readout(double time) const
{
    if (!exact_) {
        return readoutAt(time, drawing().series, unit_);
    }
    for (const Series& series : *exact_) {
        if (!series.points.empty()) {
            return readoutAt(series.points.back().x, *exact_, unit_);
        }
    }
    std::vector<Series> there;
    for (const Series& series : drawing().series) {
        const auto points = std::ranges::equal_range(series.points, time, {}, &Point::x);
        there.push_back({series.name, series.candidate, {points.begin(), points.end()}});
    }
    return readoutAt(time, there, unit_);
}

Spreadsheet TimePlot::table() const
{
    std::vector<Series> shown = drawing().series;
    for (Series& series : shown) {
        std::erase_if(series.points,
                      [sight = inSight()](const Point& point) { return point.x < sight.from || point.x > sight.to; });
    }
    return tableOf(shown, "Time (s)", accessibleName(), unit_);
}

bool TimePlot::hasBands() const
{
    return std::ranges::any_of(drawing().series, [](const Series& series) { return !series.bands.empty(); });
}

int TimePlot::stripHeight() const
{
    return scaled(drawing().series.size() <= 3 ? 3 : 2);
}

int TimePlot::headroom() const
{
    return hasBands() ? stripHeight() * static_cast<int>(drawing().series.size()) : 0;
}

void TimePlot::paintUnder(QPainter& painter) const
{
    paintWarmUp(painter);
    // Coloured washes would mix where they overlap, so there is one for all, and a strip above it for each.
    const auto [from, to] = inSight();
    int top = area().top() - headroom() - 1;
    for (const Series& series : drawing().series) {
        for (const Band& band : reduceToColumns(series.bands, from, to, area().width())) {
            const QRect columns = columnsOf(band);
            painter.fillRect(columns, theme().band);
            painter.fillRect(columns.left(), top, columns.width(), stripHeight(), candidateColour(series.candidate));
        }
        top += stripHeight();
    }
}

void TimePlot::paintWarmUp(QPainter& painter) const
{
    if (inSight().from >= 0) {
        return;
    }
    const QString label = "warm-up";
    const QRect shade = columnsOf({inSight().from, 0});
    painter.fillRect(shade, theme().side);
    painter.setFont(fontOf(11));
    painter.setPen(theme().muted);
    if (shade.width() > painter.fontMetrics().horizontalAdvance(label)) {
        painter.drawText(shade, Qt::AlignHCenter | Qt::AlignTop, label);
    }
}

void TimePlot::paintKey(QPainter& painter) const
{
    const int swatch = scaled(12);
    const QString label = "checkpoint";
    painter.setFont(fontOf(12));
    const int labelLeft = area().right() - painter.fontMetrics().horizontalAdvance(label);
    const QRect box(labelLeft - swatch - scaled(5), (titleHeight() - swatch) / 2, swatch, swatch);
    if (hasBands() && box.left() >= besideTitle().left()) {
        painter.fillRect(box, theme().band);
        painter.fillRect(box.left(), box.top(), swatch, scaled(3), theme().muted);
        painter.setPen(theme().muted);
        painter.drawText(QRect(labelLeft, 0, bounds().width() - labelLeft, titleHeight()), Qt::AlignVCenter, label);
    }
}

} // namespace fg
