#include "plots/year_plot.h"

#include "plots/label_places.h"
#include "plots/marker.h"
#include "plots/theme.h"

#include <QPainter>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr double ringRadius = 8;

std::string yearText(double year)
{
    return year == 0 ? "now" : fmt::format("year {:g}", year);
}

Axis yearAxis(std::span<const Series> series, int room)
{
    Band years{INFINITY, -INFINITY};
    for (const Series& line : series) {
        for (const Point& point : line.points) {
            years = {std::min(years.from, std::floor(point.x)), std::max(years.to, std::ceil(point.x))};
        }
    }
    if (years.from > years.to) {
        return {};
    }
    const double span = years.to - years.from;
    const double margin = std::max(span, 1.0) / 25;
    const double step = std::max(std::ceil(span / std::max(room, 1)), 1.0);
    Axis axis{.low = years.from - margin, .high = years.to + margin};
    for (int at = 0; at * step <= span; ++at) {
        axis.ticks.push_back({years.from + (at * step), yearText(years.from + (at * step))});
    }
    return axis;
}

/// Where the two lines that are nearest to each other in that year are.
std::optional<double> meetingAt(std::span<const Series> series, double year)
{
    std::vector<double> heights;
    for (const Series& line : series) {
        for (std::size_t at = 1; at < line.points.size(); ++at) {
            const Point from = line.points[at - 1];
            const Point to = line.points[at];
            if (from.x <= year && year <= to.x && from.x < to.x && std::isfinite(from.y + to.y)) {
                heights.push_back(std::lerp(from.y, to.y, (year - from.x) / (to.x - from.x)));
                break;
            }
        }
    }
    std::ranges::sort(heights);
    std::optional<double> meeting;
    double least = INFINITY;
    for (std::size_t at = 1; at < heights.size(); ++at) {
        if (heights[at] - heights[at - 1] < least) {
            least = heights[at] - heights[at - 1];
            meeting = heights[at] - (least / 2);
        }
    }
    return meeting;
}

} // namespace

YearPlot::YearPlot(QWidget* parent) : SpotChart(parent)
{
    setMinimumHeight(260);
    setEmptyText("No price is entered yet.");
}

void YearPlot::plot(doc::ByYear years)
{
    currency_ = std::move(years.currency);
    crossings_ = std::move(years.crossings);
    extrapolatedFrom_ = years.extrapolatedFrom;
    for (Series& line : years.series) {
        line.candidate = otherLook(line.candidate);
    }
    setSeries(std::move(years.series));
}

void YearPlot::fitAxes(Drawing& drawing, QSize size) const
{
    drawing.x = yearAxis(drawing.series, size.width() / scaled(60));
    drawing.y = moneyAxis(drawing.series, currency_, labelsThatFit(size.height()));
    drawing.trace = Trace::Path;
}

int YearPlot::headroom() const
{
    // No list of candidates names these lines, so the figure does. An export has its legend beneath.
    return exporting() ? 0 : legendHeight(legend(), bounds().width(), LegendSign::Marker) + scaled(4);
}

int YearPlot::labelRoom() const
{
    const int widest = QFontMetrics(fontOf(12)).horizontalAdvance(QString::fromStdString("500M " + currency_));
    return std::clamp(widest, labelWidth(), 2 * labelWidth());
}

bool YearPlot::isExtrapolated(double year) const
{
    return extrapolatedFrom_ && year >= *extrapolatedFrom_;
}

QRectF YearPlot::shade() const
{
    if (!hasValues() || !isExtrapolated(drawing().x.high)) {
        return {};
    }
    // From half-way, so that the first such year's points lie within it.
    QRectF shade = area();
    shade.setLeft(positionOf({.x = *extrapolatedFrom_ - 0.5}).x());
    return shade;
}

void YearPlot::paintUnder(QPainter& painter) const
{
    const QRectF box = shade();
    painter.fillRect(box, theme().side);
    if (box.left() > area().left() + 1) {
        // A printer may lose the shade.
        painter.setPen(QPen(theme().muted, 1, Qt::DotLine));
        painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()));
    }
}

void YearPlot::paintFigure(QPainter& painter) const
{
    if (!exporting()) {
        paintLegend(painter, legend(), {0, titleHeight() - scaled(6)}, bounds().width(), LegendSign::Marker);
    }
    LabelPlaces places(area());
    painter.setFont(fontOf(12));
    painter.setPen(theme().muted);
    if (!shade().isEmpty()) {
        QRectF box({}, QFontMetricsF(painter.font()).size(Qt::TextSingleLine, "extrapolated") + QSizeF(12, 6));
        box.moveTopLeft({std::min(shade().left(), shade().right() - box.width()), shade().top()});
        painter.drawText(box, Qt::AlignCenter, "extrapolated");
        places.keepClear(box);
    }
    for (const Series& line : drawing().series) {
        for (std::size_t at = 1; at < line.points.size(); ++at) {
            places.avoid({positionOf(line.points[at - 1]), positionOf(line.points[at])});
        }
    }
    const double radius = ringRadius * textScale();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(fontOf(12, QFont::DemiBold));
    painter.setPen(QPen(theme().text, 1.3));
    painter.setBrush(Qt::NoBrush);
    for (const double year : crossings_) {
        if (const std::optional<double> amount = meetingAt(drawing().series, year)) {
            const QPointF centre = positionOf({year, *amount});
            const QString text = "cross at year " + QString::number(year, 'f', 1);
            painter.drawEllipse(centre, radius, radius);
            const QSizeF size = QFontMetricsF(painter.font()).size(Qt::TextSingleLine, text);
            if (const std::optional<QRectF> box = places.place(centre, size, radius + 4)) {
                painter.drawText(*box, Qt::AlignCenter | Qt::TextDontClip, text);
            }
        }
    }
}

std::vector<Spot> YearPlot::spots() const
{
    return spotsByColumn(
        [this](double year) { return yearText(year) + (isExtrapolated(year) ? " · extrapolated" : ""); },
        [this](double amount) { return moneyText(amount, currency_); });
}

Spreadsheet YearPlot::table() const
{
    Spreadsheet table = tableOf(drawing().series, "Year", {}, Unit::Percent);
    for (qsizetype column = 1; const Series& line : drawing().series) {
        table.headings[column++] =
            labelledName(line) + QString::fromStdString(currency_.empty() ? "" : " (" + currency_ + ")");
    }
    table.headings << "Remark";
    for (std::vector<Spreadsheet::Cell>& row : table.rows) {
        row.emplace_back(QString(isExtrapolated(std::get<double>(row.front())) ? "extrapolated" : ""));
    }
    return table;
}

} // namespace fg
