#include "plots/time_plot.h"

#include "plots/limit_look.h"
#include "plots/marker.h"
#include "plots/reduce.h"
#include "plots/theme.h"

#include <QPainter>

#include <cmath>
#include <map>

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

/// Candidates differ only by the time that the commands took, so there is one for all.
std::optional<Band> faultAmong(std::span<const Series> all)
{
    std::optional<Band> whole;
    for (const Series& series : all) {
        if (const std::optional<Band>& own = series.fault) {
            whole = whole ? Band{std::min(whole->from, own->from), std::max(whole->to, own->to)} : own;
        }
    }
    return whole;
}

void paintShade(QPainter& painter, const QRect& shade, const QString& label, const QColor& wash, const QColor& ink)
{
    painter.fillRect(shade, wash);
    painter.setFont(fontOf(11));
    painter.setPen(ink);
    if (shade.width() > painter.fontMetrics().horizontalAdvance(label)) {
        painter.drawText(shade, Qt::AlignHCenter | Qt::AlignTop, label);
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

void TimePlot::setLimits(std::vector<doc::Limit> limits)
{
    std::erase_if(limits, [](const doc::Limit& limit) { return !std::isfinite(limit.value); });
    if (!limits.empty() || !limits_.empty()) {
        limits_ = std::move(limits);
        relayout();
    }
}

void TimePlot::fitAxes(Drawing& drawing, QSize size) const
{
    Series extremes;
    addExtremes(extremes, drawing.series, inSight());
    addExtremes(extremes, shared_, inSight());
    for (const doc::Limit& limit : limits_) {
        extremes.points.push_back({.y = limit.value});
    }
    // Dashes would turn a noisy line into dust.
    drawing.dashed = false;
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

std::vector<Spot> TimePlot::spots() const
{
    constexpr int pixelsPerSpot = 4;
    const auto [from, to] = inSight();
    const double sign = unit_ == Unit::BytesPerSecond || unit_ == Unit::PerSecond ? -1 : 1;
    std::map<int, Point> worst;
    for (const Series& series : drawing().series) {
        for (const Point& point : series.points) {
            if (point.x >= from && point.x <= to && to > from && std::isfinite(point.y)) {
                const auto column = static_cast<int>((point.x - from) / (to - from) * area().width() / pixelsPerSpot);
                Point& held = worst.try_emplace(column, point).first->second;
                held = sign * point.y > sign * held.y ? point : held;
            }
        }
    }
    std::vector<Spot> spots;
    spots.reserve(worst.size());
    for (const auto& [column, point] : worst) {
        spots.push_back({.readout = readoutAt(point.x, drawing().series, unit_), .x = positionOf(point).x()});
    }
    shareColumns(spots, area());
    return spots;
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
    if (const std::optional<Band> fault = faultAmong(drawing().series); fault && fault->from < to && fault->to > from) {
        const QRect shade = columnsOf({std::max(fault->from, from), std::min(fault->to, to)});
        paintShade(painter, shade, "fault", theme().badWash, theme().bad);
        // Its edges show in grey too, and where it is too narrow for its name.
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setPen(QPen(theme().bad, 1, Qt::DotLine));
        for (const auto& [x, inView] :
             {std::pair(shade.left(), fault->from >= from), {shade.right(), fault->to <= to}}) {
            if (inView) {
                painter.drawLine(x, shade.top(), x, shade.bottom());
            }
        }
    }
}

void TimePlot::paintWarmUp(QPainter& painter) const
{
    if (inSight().from < 0) {
        paintShade(painter, columnsOf({inSight().from, 0}), "warm-up", theme().side, theme().muted);
    }
}

/// Roughly how much of the lines lies in the box.
double TimePlot::inkIn(const QRect& box) const
{
    const auto timeAt = [&](double x) {
        return std::lerp(inSight().from, inSight().to, (x - area().left()) / area().width());
    };
    double ink = 0;
    for (const Series& series : drawing().series) {
        Band reach{INFINITY, -INFINITY};
        for (const Point& point : pointsAround(series.points, timeAt(box.left()), timeAt(box.right()))) {
            reach = {std::fmin(reach.from, point.y), std::fmax(reach.to, point.y)};
        }
        const double bottom = std::min<double>(positionOf({.y = reach.from}).y() + 3, box.bottom());
        const double top = std::max<double>(positionOf({.y = reach.to}).y() - 3, box.top());
        ink += std::max(bottom - top, 0.0);
    }
    return ink;
}

QRect TimePlot::placeFor(QSize label, int lineY, std::span<const QRect> taken) const
{
    constexpr int steps = 6;
    QRect best;
    double least = INFINITY;
    for (const int top : {lineY - label.height() - 1, lineY + 2}) {
        for (int step = 0; step <= steps && least > 0; ++step) {
            const QRect box({area().left() + ((area().width() - label.width()) * step / steps), top}, label);
            const bool free = area().adjusted(0, -scaled(6), 0, 0).contains(box) &&
                              std::ranges::none_of(taken, [&](const QRect& other) { return other.intersects(box); });
            if (const double cost = inkIn(box) + (free ? 0 : 1e6); cost < least) {
                least = cost;
                best = box;
            }
        }
    }
    return best;
}

void TimePlot::paintFigure(QPainter& painter) const
{
    if (hasValues() && !limits_.empty()) {
        const auto heightOf = [&](const doc::Limit& limit) { return qFloor(positionOf({.y = limit.value}).y()); };
        for (const doc::Limit& limit : limits_) {
            paintLimitLine(painter, {area().left(), heightOf(limit), area().right(), heightOf(limit)});
        }
        std::vector<QRect> taken;
        taken.reserve(limits_.size());
        for (const doc::Limit& limit : limits_) {
            taken.push_back(placeFor(limitLabelSize(limit, area().width()), heightOf(limit), taken));
            paintLimitLabel(painter, limit, taken.back());
        }
    }
    TimeChart::paintFigure(painter);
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
