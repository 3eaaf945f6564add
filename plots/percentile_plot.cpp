#include "plots/percentile_plot.h"

namespace fg {

PercentilePlot::PercentilePlot(QWidget* parent) : Chart(parent)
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

void PercentilePlot::fitAxes(Drawing& drawing, QSize size) const
{
    drawing.x = ninesAxis(drawing.series);
    drawing.y = latencyAxis(drawing.series, labelsThatFit(size.height()));
}

} // namespace fg
