#include "plots/busy_plot.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "plots/theme.h"

#include <QPainter>

namespace fg {
namespace {

/// From zero, in steps of a power of two, which is where a bisection lands first.
Axis countAxis(std::span<const Series> series, int room)
{
    double most = 1;
    for (const Series& line : series) {
        most = line.points.empty() ? most : std::max(most, line.points.back().x);
    }
    std::int64_t step = 1;
    while (static_cast<double>(step * std::max(room, 2)) < most) {
        step *= 2;
    }
    Axis axis{.ticks = {{0, "0"}}};
    for (std::int64_t count = step; axis.ticks.back().value < most; count += step) {
        axis.ticks.push_back({static_cast<double>(count), std::to_string(count)});
    }
    axis.high = axis.ticks.back().value;
    return axis;
}

} // namespace

BusyPlot::BusyPlot(QWidget* parent) : SpotChart(parent)
{
    setMinimumHeight(300);
    setEmptyText("No trial is complete yet.");
}

void BusyPlot::plot(std::vector<Series> series, double target, const QString& basis)
{
    basis_ = basis;
    target_ = target;
    setSeries(std::move(series));
}

void BusyPlot::fitAxes(Drawing& drawing, QSize size) const
{
    constexpr int pixelsPerLabel = 40;
    drawing.x = countAxis(drawing.series, size.width() / scaled(pixelsPerLabel));
    drawing.y = percentAxis(labelsThatFit(size.height()));
    drawing.trace = Trace::Path;
}

Spreadsheet BusyPlot::table() const
{
    return tableOf(drawing().series, "GPUs per node", "GPUs busy, " + basis_, Unit::Percent);
}

std::vector<Spot> BusyPlot::spots() const
{
    return spotsByColumn([](double gpus) { return plural(static_cast<std::size_t>(gpus), "GPU") + " per node"; },
                         [](double busy) { return format(busy, Unit::Percent); });
}

void BusyPlot::paintFigure(QPainter& painter) const
{
    if (!shownEmptyText().isEmpty()) {
        return;
    }
    const int y = static_cast<int>(positionOf({.y = target_}).y());
    painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
    painter.drawLine(area().left(), y, area().right(), y);
    painter.setFont(fontOf(12));
    painter.drawText(area().left() + 6, y + painter.fontMetrics().height(), QString("%1% busy").arg(target_));
    if (exporting()) {
        // It leaves behind the page that says so.
        painter.drawText(area().adjusted(0, 0, 0, -2), Qt::AlignRight | Qt::AlignBottom, "GPUs per node");
    }
}

} // namespace fg
