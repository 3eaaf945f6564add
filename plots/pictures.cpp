#include "plots/pictures.h"

#include "plots/bars_plot.h"
#include "plots/busy_plot.h"
#include "plots/heat_plot.h"
#include "plots/load_plot.h"
#include "plots/percentile_plot.h"
#include "plots/repeats_plot.h"
#include "plots/scale_plot.h"
#include "plots/time_plot.h"
#include "plots/year_plot.h"

#include <algorithm>

namespace fg {
namespace {

constexpr int leastHeight = 200;

template <typename Plot, typename... Data>
Chart* plotted(QWidget* parent, const Data&... data)
{
    auto* plot = new Plot(parent);
    plot->plot(data...);
    return plot;
}

/// The chart takes the cursor, which no other shares.
Chart* owning(Chart* chart, TimeCursor* cursor, Band extent, std::vector<double> stops)
{
    std::ranges::sort(stops);
    stops.erase(std::ranges::unique(stops).begin(), stops.end());
    cursor->setParent(chart);
    cursor->setStops(std::move(stops));
    cursor->setExtent(extent);
    chart->setEmptyText("Nothing was recorded.");
    return chart;
}

Chart* chartOf(const doc::OverTime& figure, QWidget* parent)
{
    auto* cursor = new TimeCursor;
    auto* plot = new TimePlot(figure.unit, *cursor, parent);
    plot->setLimits(figure.limits);
    plot->plot(figure.series, figure.from, figure.to);
    std::vector<double> stops;
    for (const Series& series : figure.series) {
        std::ranges::transform(series.points, std::back_inserter(stops), &Point::x);
    }
    return owning(plot, cursor, {figure.from, figure.to}, std::move(stops));
}

Chart* chartOf(const Heat& heat, QWidget* parent)
{
    auto* cursor = new TimeCursor;
    auto* plot = new HeatPlot(*cursor, parent);
    if (heat.columns() == 0) {
        return owning(plot, cursor, {}, {});
    }
    plot->plot(heat, heat.edges.front(), heat.edges.back());
    return owning(plot, cursor, {heat.edges.front(), heat.edges.back()}, {heat.edges.begin() + 1, heat.edges.end()});
}

Chart* chartOf(const doc::ByPercentile& figure, QWidget* parent)
{
    return plotted<PercentilePlot>(parent, figure.series);
}

Chart* chartOf(const doc::ByScale& figure, QWidget* parent)
{
    return plotted<ScalePlot>(parent, figure.series, figure.unit);
}

Chart* chartOf(const doc::Busy& figure, QWidget* parent)
{
    return plotted<BusyPlot>(parent, figure.series, figure.target);
}

Chart* chartOf(const LoadFigure& figure, QWidget* parent)
{
    return plotted<LoadPlot>(parent, figure);
}

Chart* chartOf(const doc::Repeats& figure, QWidget* parent)
{
    return plotted<RepeatsPlot>(parent, figure);
}

Chart* chartOf(const doc::Bars& figure, QWidget* parent)
{
    return plotted<BarsPlot>(parent, figure);
}

Chart* chartOf(const doc::ByYear& figure, QWidget* parent)
{
    return plotted<YearPlot>(parent, figure);
}

} // namespace

Chart* makeChart(const doc::Picture& picture, QWidget* parent)
{
    Chart* chart = std::visit([&](const auto& figure) { return chartOf(figure, parent); }, picture.figure);
    chart->setTitle(QString::fromStdString(picture.title));
    if (qobject_cast<RowChart*>(chart) == nullptr) {
        chart->setMinimumHeight(std::max(chart->minimumHeight(), leastHeight));
    }
    return chart;
}

} // namespace fg
