#include "plots/scale_plot.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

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

ScalePlot::ScalePlot(QWidget* parent) : Chart(parent)
{
    setMouseTracking(true);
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
    const bool same = std::ranges::equal(scales, scales_);
    scales_.assign(scales.begin(), scales.end());
    unit_ = unit;
    setSeries(std::move(series));
    pointAt(same ? cursor_ : std::nullopt);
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

Readout ScalePlot::readoutOf(double nodes) const
{
    Readout readout{.place = QString::fromStdString(nodesText(nodes))};
    for (const Series& series : drawing().series) {
        const auto point = std::ranges::find(series.points, nodes, &Point::x);
        const bool known = point != series.points.end() && std::isfinite(point->y);
        readout.readings.push_back({.candidate = series.candidate,
                                    .name = QString::fromStdString(series.name),
                                    .value = QString::fromStdString(known ? format(point->y, unit_) : "–")});
    }
    return readout;
}

void ScalePlot::paintOver(QPainter& painter) const
{
    if (cursor_ && !exporting()) {
        const auto x = static_cast<int>(positionOf({.x = scales_[*cursor_]}).x());
        painter.fillRect(x, area().top(), 1, area().height(), theme().muted);
        paintReadout(painter, readoutOf(scales_[*cursor_]), besideTitle(), area(), x);
    }
}

void ScalePlot::pointAt(std::optional<std::size_t> scale)
{
    cursor_ = scale;
    setAccessibleDescription(scale ? readoutOf(scales_[*scale]).text() : QString());
    update();
}

void ScalePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!scales_.empty()) {
        const auto away = [&](double nodes) { return std::abs(positionOf({.x = nodes}).x() - event->position().x()); };
        pointAt(std::ranges::min_element(scales_, {}, away) - scales_.begin());
    }
}

void ScalePlot::leaveEvent(QEvent* /*event*/)
{
    pointAt(std::nullopt);
}

void ScalePlot::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Left && !scales_.empty()) {
        pointAt(std::max<std::size_t>(cursor_.value_or(scales_.size()), 1) - 1);
    } else if (event->key() == Qt::Key_Right && !scales_.empty()) {
        pointAt(cursor_ ? std::min(*cursor_ + 1, scales_.size() - 1) : 0);
    } else if (event->key() == Qt::Key_Escape && cursor_) {
        pointAt(std::nullopt);
    } else {
        Chart::keyPressEvent(event);
    }
}

} // namespace fg
