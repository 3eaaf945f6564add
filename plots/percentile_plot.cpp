#include "plots/percentile_plot.h"

#include "core/measure/units.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {

PercentilePlot::PercentilePlot(QWidget* parent) : SpotChart(parent)
{
    setMinimumHeight(180);
    setEmptyText("Too few operations for percentiles.");
}

void PercentilePlot::plot(std::vector<Series> series)
{
    byPercentile_ = series;
    for (Series& one : series) {
        for (Point& point : one.points) {
            point.x = ninesOf(point.x);
        }
    }
    setSeries(std::move(series));
}

Spreadsheet PercentilePlot::table() const
{
    return tableOf(byPercentile_, "Percentile", accessibleName(), Unit::Nanoseconds);
}

std::vector<Spot> PercentilePlot::spots() const
{
    const auto percentile = [](double nines) { return fmt::format("p{:.8g}", 100 * (1 - std::pow(10, -nines))); };
    return spotsByColumn(percentile, [](double value) { return format(value, Unit::Nanoseconds); });
}

void PercentilePlot::fitAxes(Drawing& drawing, QSize size) const
{
    drawing.x = ninesAxis(drawing.series);
    drawing.y = latencyAxis(drawing.series, labelsThatFit(size.height()));
}

} // namespace fg
