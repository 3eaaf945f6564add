#include "plots/spot_chart.h"

#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {

SpotChart::SpotChart(QWidget* parent) : Chart(parent)
{
    setMouseTracking(true);
}

std::vector<Spot> SpotChart::spotsByColumn(const std::function<std::string(double)>& place,
                                           const std::function<std::string(double)>& value) const
{
    std::set<double> columns;
    for (const Series& series : drawing().series) {
        std::ranges::transform(series.points, std::inserter(columns, columns.end()), &Point::x);
    }
    std::vector<Spot> spots;
    spots.reserve(columns.size());
    for (const double x : columns) {
        Readout readout{.place = QString::fromStdString(place(x))};
        for (const Series& series : drawing().series) {
            const auto point = std::ranges::find(series.points, x, &Point::x);
            const bool known = point != series.points.end() && std::isfinite(point->y);
            readout.readings.push_back({.candidate = series.candidate,
                                        .name = QString::fromStdString(series.name),
                                        .value = QString::fromStdString(known ? value(point->y) : "–")});
        }
        spots.push_back({.readout = std::move(readout), .x = positionOf({.x = x}).x()});
    }
    shareColumns(spots, area());
    return spots;
}

void SpotChart::laidOut()
{
    std::vector<Spot> fresh = spots();
    const auto place = [](const Spot& spot) { return spot.readout.place; };
    const bool same = std::ranges::equal(fresh, spots_, {}, place, place);
    spots_ = std::move(fresh);
    pointAt(same ? cursor_ : std::nullopt);
}

void SpotChart::paintOver(QPainter& painter) const
{
    if (!cursor_ || exporting()) {
        paintKey(painter);
        return;
    }
    const Spot& spot = spots_[*cursor_];
    const auto x = static_cast<int>(spot.x.value_or(spot.area.center().x()));
    if (spot.x) {
        painter.fillRect(x, area().top(), 1, area().height(), theme().muted);
    } else {
        painter.setPen(QPen(theme().accent, 1.5));
        painter.drawRect(spot.area);
    }
    Readout readout = spot.readout;
    // A place may be someone's name, and the values matter more.
    readout.place = QFontMetrics(fontOf(12)).elidedText(readout.place, Qt::ElideMiddle, scaled(150));
    paintReadout(painter, readout, besideTitle(), area(), x);
}

void SpotChart::pointAt(std::optional<std::size_t> spot)
{
    cursor_ = spot;
    setAccessibleDescription(spot ? spots_[*spot].readout.text() : QString());
    update();
}

void SpotChart::mouseMoveEvent(QMouseEvent* event)
{
    const auto away = [mouse = event->position()](const Spot& spot) {
        const QRectF& box = spot.area;
        return std::max({box.left() - mouse.x(), mouse.x() - box.right(), 0.0}) +
               std::max({box.top() - mouse.y(), mouse.y() - box.bottom(), 0.0});
    };
    if (!spots_.empty()) {
        pointAt(std::ranges::min_element(spots_, {}, away) - spots_.begin());
    }
}

void SpotChart::leaveEvent(QEvent* /*event*/)
{
    pointAt(std::nullopt);
}

void SpotChart::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Left && !spots_.empty()) {
        pointAt(std::max<std::size_t>(cursor_.value_or(spots_.size()), 1) - 1);
    } else if (event->key() == Qt::Key_Right && !spots_.empty()) {
        pointAt(cursor_ ? std::min(*cursor_ + 1, spots_.size() - 1) : 0);
    } else if (event->key() == Qt::Key_Escape && cursor_) {
        pointAt(std::nullopt);
    } else {
        Chart::keyPressEvent(event);
    }
}

} // namespace fg
