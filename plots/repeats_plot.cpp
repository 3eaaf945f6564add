#include "plots/repeats_plot.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "plots/limit_look.h"
#include "plots/marker.h"
#include "plots/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <limits>

namespace fg {
namespace {

constexpr int limitRow = 17;
/// The interval of two repeats can span decades, and would leave the repeats themselves no room.
constexpr double furthestReach = 4;

/// An end that lies beyond the axis is pointed.
void paintInterval(QPainter& painter, const QRectF& bar, const QColor& colour, bool openLeft, bool openRight)
{
    const double point = std::min(bar.height(), bar.width()) / 2;
    const QRectF body = bar.adjusted(openLeft ? point : 0, 0, openRight ? -point : 0, 0);
    QColor wash = colour;
    wash.setAlpha(45);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour.darker(115), 0.8));
    painter.setBrush(wash);
    painter.drawPolygon(QPolygonF{{body.topLeft(), body.topRight(), QPointF(bar.right(), bar.center().y()),
                                   body.bottomRight(), body.bottomLeft(), QPointF(bar.left(), bar.center().y())}});
}

/// No wider than the values need, since the point is how far they lie apart.
Axis axisOf(Unit unit, std::span<const Series> values, int room)
{
    if (unit != Unit::Nanoseconds) {
        // Its top is cut off, and only a throughput has long labels.
        room += unit == Unit::BytesPerSecond ? 1 : 2;
        Axis axis = unit == Unit::Percent ? fittedPercentAxis(values, room) : valueAxis(unit, values, room);
        double high = axis.ticks.at(1).value;
        for (const Point& point : values.front().points) {
            high = std::max(high, point.y);
        }
        axis.high = std::min(axis.high, high);
        std::erase_if(axis.ticks, [&](const Tick& tick) { return tick.value > axis.high; });
        return axis;
    }
    Axis axis = latencyAxis(values, std::numeric_limits<int>::max());
    if (std::ssize(axis.ticks) > room + 1) {
        axis.ticks = latencyAxis(values, room + 1).ticks;
        std::erase_if(axis.ticks, [&](const Tick& tick) { return tick.value < axis.low || tick.value > axis.high; });
    }
    return axis.ticks.size() > 1 ? axis : latencyAxis(values, room);
}

QString intervalText(Band interval, Unit unit)
{
    const std::string from = format(std::max(interval.from, 0.0), unit);
    return QString::fromStdString(from +
                                  (std::isfinite(interval.to) ? " to " + format(interval.to, unit) : " or more"));
}

} // namespace

RepeatsPlot::RepeatsPlot(QWidget* parent) : RowChart(parent)
{
    setEmptyText("No run is complete yet.");
}

void RepeatsPlot::plot(doc::Repeats repeats)
{
    repeats_ = std::move(repeats);
    std::erase_if(repeats_.limits, [](const doc::Limit& limit) { return !std::isfinite(limit.value); });
    std::ranges::sort(repeats_.limits, {}, &doc::Limit::value);
    std::vector<Series> rows;
    rows.reserve(repeats_.lines.size());
    for (doc::Repeats::Line& line : repeats_.lines) {
        std::erase_if(line.values, [](double value) { return !std::isfinite(value); });
        if (line.interval && (std::isnan(line.interval->from) || std::isnan(line.interval->to))) {
            line.interval.reset();
        }
        rows.push_back({.name = line.name, .candidate = line.candidate, .simulated = line.simulated});
    }
    setRows(std::move(rows));
}

void RepeatsPlot::fitAxes(Drawing& drawing, QSize size) const
{
    std::vector<Series> all(1);
    const auto add = [&](double value) { all[0].points.push_back({.y = value}); };
    for (const doc::Repeats::Line& line : repeats_.lines) {
        std::ranges::for_each(line.values, add);
        if (line.interval && !line.values.empty()) {
            const auto [least, most] = std::ranges::minmax(line.values);
            add(std::max(line.interval->from, least / furthestReach));
            add(std::min(line.interval->to, most * furthestReach));
        }
    }
    std::ranges::for_each(repeats_.limits, add, &doc::Limit::value);
    const Axis axis = axisOf(repeats_.unit, all, labelsAcross(size.width()));
    drawing.x = hasValues() ? withRoomAtEnd(axis, size.width()) : Axis{};
}

int RepeatsPlot::headroom() const
{
    return static_cast<int>(repeats_.limits.size()) * scaled(limitRow);
}

void RepeatsPlot::paintLine(QPainter& painter, std::size_t row) const
{
    const doc::Repeats::Line& line = repeats_.lines[row];
    const QRectF room = rowArea(row);
    const double middle = room.center().y();
    if (line.values.empty()) {
        painter.setFont(fontOf(12));
        painter.setPen(theme().muted);
        painter.drawText(room.adjusted(scaled(6), 0, 0, 0), Qt::AlignVCenter, "not measured");
    }
    if (const std::optional<Band> band = line.interval) {
        const double half = 11 * textScale();
        paintInterval(painter, {QPointF(xOf(band->from), middle - half), QPointF(xOf(band->to), middle + half)},
                      candidateColour(line.candidate), band->from<drawing().x.low, band->to> drawing().x.high);
    }
    // Each lies a little lower than the last, so that equal repeats can be counted.
    const auto gaps = static_cast<double>(line.values.size()) - 1;
    const double apart = std::min(6.0, 14 / std::max(gaps, 1.0)) * textScale();
    for (std::size_t at = 0; at < line.values.size(); ++at) {
        paintMarker(painter, {xOf(line.values[at]), middle + ((static_cast<double>(at) - (gaps / 2)) * apart)},
                    line.candidate, 6.5 * textScale());
    }
}

void RepeatsPlot::paintLimits(QPainter& painter) const
{
    // Each label has a row of its own, and stands above the lines of those that follow.
    for (int top = area().top() - headroom(); const doc::Limit& limit : repeats_.limits) {
        const int x = qFloor(xOf(limit.value));
        QRect box({0, top}, limitLabelSize(limit, bounds().width()));
        box.moveLeft(std::clamp(x - (box.width() / 2), 0, bounds().width() - box.width()));
        paintLimitLabel(painter, limit, box);
        paintLimitLine(painter, {x, box.bottom() + 1, x, area().bottom()});
        top += scaled(limitRow);
    }
}

void RepeatsPlot::paintFigure(QPainter& painter) const
{
    if (hasValues()) {
        paintLimits(painter);
    }
    for (std::size_t row = 0; row < repeats_.lines.size(); ++row) {
        paintLine(painter, row);
    }
}

void RepeatsPlot::paintKey(QPainter& painter) const
{
    const bool bars = std::ranges::any_of(repeats_.lines, [](const auto& line) { return line.interval.has_value(); });
    const QString key = bars ? "marker: one repeat  ·  bar: 95% interval" : "marker: one repeat";
    QRect row = besideTitle();
    row.setRight(area().right());
    painter.setFont(fontOf(11));
    painter.setPen(theme().muted);
    if (hasValues() && painter.fontMetrics().horizontalAdvance(key) < row.width()) {
        painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, key);
    }
}

std::vector<Spot> RepeatsPlot::spots() const
{
    std::vector<Spot> spots;
    spots.reserve(repeats_.lines.size());
    for (const doc::Repeats::Line& line : repeats_.lines) {
        QStringList values;
        for (const double value : line.values) {
            values << QString::fromStdString(format(value, repeats_.unit));
        }
        Readout readout{.place = QString::fromStdString(line.name),
                        .readings = {{.name = QString::fromStdString(plural(line.values.size(), "repeat")),
                                      .value = values.isEmpty() ? "–" : values.join(", "),
                                      .marked = false}}};
        if (line.interval) {
            readout.readings.push_back(
                {.name = "95% interval", .value = intervalText(*line.interval, repeats_.unit), .marked = false});
        }
        spots.push_back({rowArea(spots.size()), std::move(readout)});
    }
    return spots;
}

Spreadsheet RepeatsPlot::table() const
{
    const Unit unit = repeats_.unit;
    Spreadsheet table{.headings = {"Candidate", "Repeat", headingOf(accessibleName(), unit),
                                   headingOf("95% interval from", unit), headingOf("95% interval to", unit)}};
    for (const doc::Repeats::Line& line : repeats_.lines) {
        const Band interval = line.interval.value_or(Band{NAN, NAN});
        for (std::size_t at = 0; at < line.values.size(); ++at) {
            table.rows.push_back({labelledName({.name = line.name, .simulated = line.simulated}),
                                  static_cast<double>(at + 1), line.values[at], interval.from, interval.to});
        }
    }
    return table;
}

} // namespace fg
