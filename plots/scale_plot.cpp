#include "plots/scale_plot.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "plots/theme.h"

#include <cmath>

namespace fg {
namespace {

std::string nodesText(double nodes)
{
    return plural(static_cast<std::size_t>(nodes), "node");
}

/// Logarithmic, with a label for each scale that has room for one.
Axis nodesAxis(std::span<const double> scales, int width)
{
    if (scales.empty()) {
        return {};
    }
    const double margin = std::pow(std::max(scales.back() / scales.front(), 2.0), 0.1);
    Axis axis{.low = scales.front() / margin, .high = scales.back() * margin, .logarithmic = true};
    for (const double nodes : scales) {
        if (axis.ticks.empty() || (axis.shareOf(nodes) - axis.shareOf(axis.ticks.back().value)) * width > scaled(62)) {
            axis.ticks.push_back({nodes, nodesText(nodes)});
        }
    }
    return axis;
}

} // namespace

ScalePlot::ScalePlot(QWidget* parent) : SpotChart(parent)
{
    setEmptyText("No run is complete yet.");
}

void ScalePlot::plot(std::vector<Series> series, Unit unit)
{
    std::set<double> scales;
    for (Series& one : series) {
        std::erase_if(one.points, [](const Point& point) { return point.x < 1; });
        std::ranges::sort(one.points, {}, &Point::x);
        std::ranges::transform(one.points, std::inserter(scales, scales.end()), &Point::x);
    }
    scales_.assign(scales.begin(), scales.end());
    unit_ = unit;
    setSeries(std::move(series));
}

Spreadsheet ScalePlot::table() const
{
    return tableOf(drawing().series, "Nodes", accessibleName(), unit_);
}

void ScalePlot::fitAxes(Drawing& drawing, QSize size) const
{
    drawing.x = nodesAxis(scales_, size.width());
    drawing.y = valueAxis(unit_, drawing.series, labelsThatFit(size.height()));
    drawing.trace = Trace::Dodged;
}

std::vector<Spot> ScalePlot::spots() const
{
    return spotsByColumn(nodesText, [this](double value) { return format(value, unit_); });
}

} // namespace fg
