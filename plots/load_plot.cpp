#include "plots/load_plot.h"

#include "core/measure/units.h"
#include "plots/label_places.h"
#include "plots/marker.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace fg {
namespace {

constexpr double markerRadius = 5;
constexpr double ringRadius = 11;
/// How near the mouse must be to a point.
constexpr double reach = 28;
/// More than this have no room, and would take long to find that out.
constexpr std::size_t mostLabels = 200;

bool isKnown(Point point)
{
    return std::isfinite(point.y);
}

QFont labelFont(bool knee)
{
    return fontOf(12, knee ? QFont::DemiBold : QFont::Normal);
}

QRectF around(QPointF centre, double radius)
{
    return {centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius};
}

} // namespace

LoadPlot::LoadPlot(QWidget* parent) : Chart(parent)
{
    setMinimumHeight(300);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setEmptyText("No value has a complete run yet.");
}

void LoadPlot::plot(LoadFigure figure)
{
    const bool sameValues = figure.key == figure_.key && figure.values == figure_.values;
    figure_ = std::move(figure);
    std::vector<Series> series;
    series.reserve(figure_.lines.size());
    for (const LoadLine& line : figure_.lines) {
        series.push_back(line.pooled);
    }
    setSeries(std::move(series));
    pointAt(sameValues ? cursor_ : std::nullopt);
}

void LoadPlot::fitAxes(Drawing& drawing, QSize size) const
{
    constexpr int pixelsPerLabel = 90;
    constexpr int pixelsPerLatencyLabel = 32;
    std::vector<Series> latencies(1);
    std::vector<Series> throughputs(1);
    for (const LoadLine& line : figure_.lines) {
        for (const std::vector<Point>* points : {&line.pooled.points, &line.least, &line.most}) {
            for (const Point point : *points) {
                latencies[0].points.push_back(point);
                throughputs[0].points.push_back({.y = point.x});
            }
        }
    }
    drawing.x = (figure_.unit == Unit::PerSecond ? rateAxis : throughputAxis)(throughputs,
                                                                              size.width() / scaled(pixelsPerLabel));
    // The last label is wider than the margin, and would be dropped.
    drawing.x.high *= 1 + (16 * textScale() / std::max(size.width(), 1));
    drawing.y = latencyAxis(latencies, std::max(size.height() / scaled(pixelsPerLatencyLabel), 3));
    drawing.trace = figure_.continuous ? Trace::Path : Trace::Points;
}

void LoadPlot::laidOut()
{
    struct Wish {
        Label label;
        QPointF point;
    };
    std::vector<Wish> wishes;
    LabelPlaces places(QRectF(area()).adjusted(0, -6, bounds().right() - area().right(), 0));
    for (const LoadLine& line : figure_.lines) {
        const std::vector<Point>& points = line.pooled.points;
        for (std::size_t value = 0; value < points.size(); ++value) {
            if (!isKnown(points[value])) {
                continue;
            }
            const bool knee = line.knee == value;
            const QPointF point = positionOf(points[value]);
            const QString remark = line.kneeIsClear ? "knee: " : "knee, unclear: ";
            wishes.push_back({{(knee ? remark : "") + QString::fromStdString(figure_.values.at(value)),
                               {},
                               line.pooled.candidate,
                               knee},
                              point});
            places.keepClear(around(point, (knee ? ringRadius - 1 : markerRadius) * textScale()));
            for (const QLineF& bar : barsOf(line, value)) {
                places.avoid(bar);
            }
            if (value > 0 && figure_.continuous && isKnown(points[value - 1])) {
                places.avoid({positionOf(points[value - 1]), point});
            }
        }
    }
    std::ranges::stable_partition(wishes, [](const Wish& wish) { return wish.label.knee; });
    wishes.resize(std::min(wishes.size(), mostLabels));
    labels_.clear();
    for (auto& [label, point] : wishes) {
        const QSizeF size = QFontMetricsF(labelFont(label.knee)).size(Qt::TextSingleLine, label.text);
        if (const auto box = places.place(point, size, ((label.knee ? ringRadius : markerRadius) + 4) * textScale())) {
            label.box = *box;
            labels_.push_back(label);
        }
    }
}

void LoadPlot::paintFigure(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const LoadLine& line : figure_.lines) {
        paintRanges(painter, line);
        if (line.knee) {
            painter.setPen(
                QPen(candidateColour(line.pooled.candidate), 2, line.kneeIsClear ? Qt::SolidLine : Qt::DotLine));
            painter.drawEllipse(around(positionOf(line.pooled.points.at(*line.knee)), ringRadius * textScale()));
        }
    }
    for (const Label& label : labels_) {
        painter.setFont(labelFont(label.knee));
        painter.setPen(label.knee ? theme().text : theme().muted);
        painter.drawText(label.box, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, label.text);
    }
}

void LoadPlot::paintOver(QPainter& painter) const
{
    if (cursor_ && !exporting()) {
        paintCursor(painter, *cursor_);
    }
}

void LoadPlot::paintRanges(QPainter& painter, const LoadLine& line) const
{
    QColor colour = candidateColour(line.pooled.candidate);
    colour.setAlpha(110);
    painter.setPen(QPen(colour, 1));
    for (std::size_t value = 0; value < line.pooled.points.size(); ++value) {
        if (isKnown(line.pooled.points[value])) {
            painter.drawLines(barsOf(line, value));
        }
    }
}

QList<QLineF> LoadPlot::barsOf(const LoadLine& line, std::size_t value) const
{
    const Point point = line.pooled.points.at(value);
    const Point least = line.least.at(value);
    const Point most = line.most.at(value);
    return {{positionOf({least.x, point.y}), positionOf({most.x, point.y})},
            {positionOf({point.x, least.y}), positionOf({point.x, most.y})}};
}

void LoadPlot::paintCursor(QPainter& painter, std::size_t value) const
{
    const Readout readout = readoutOf(value);
    int centre = width();
    for (const Reading& reading : readout.readings) {
        if (reading.point) {
            paintMarker(painter, positionOf(*reading.point), reading.candidate, scaled(13));
            centre = static_cast<int>(positionOf(*reading.point).x());
        }
    }
    paintReadout(painter, readout, besideTitle(), area(), centre);
}

Readout LoadPlot::readoutOf(std::size_t value) const
{
    Readout readout{.place = QString::fromStdString(figure_.key + " = " + figure_.values.at(value))};
    for (const LoadLine& line : figure_.lines) {
        const Point point = line.pooled.points.at(value);
        Reading reading{
            .candidate = line.pooled.candidate, .name = QString::fromStdString(line.pooled.name), .value = "–"};
        if (isKnown(point)) {
            reading.point = point;
            reading.value = QString::fromStdString(format(point.x, figure_.unit) +
                                                   (line.lowerBounds.contains(value) ? " · ≥ " : " · ") +
                                                   format(point.y, Unit::Nanoseconds));
        }
        readout.readings.push_back(reading);
    }
    return readout;
}

std::vector<Spot> LoadPlot::spots() const
{
    std::vector<Spot> spots;
    for (const LoadLine& line : figure_.lines) {
        for (std::size_t value = 0; value < line.pooled.points.size(); ++value) {
            if (isKnown(line.pooled.points[value])) {
                spots.push_back({around(positionOf(line.pooled.points[value]), ringRadius), readoutOf(value)});
            }
        }
    }
    return spots;
}

std::optional<std::size_t> LoadPlot::valueNear(QPointF position) const
{
    std::optional<std::size_t> nearest;
    double least = reach;
    for (const LoadLine& line : figure_.lines) {
        for (std::size_t value = 0; value < line.pooled.points.size(); ++value) {
            const Point point = line.pooled.points[value];
            if (const double distance = isKnown(point) ? QLineF(position, positionOf(point)).length() : reach;
                distance < least) {
                least = distance;
                nearest = value;
            }
        }
    }
    return nearest;
}

void LoadPlot::pointAt(std::optional<std::size_t> value)
{
    cursor_ = value;
    setAccessibleDescription(value ? readoutOf(*value).text() : QString());
    update();
}

Spreadsheet LoadPlot::table() const
{
    Spreadsheet table{.headings = {"Candidate", QString::fromStdString(figure_.key),
                                   headingOf("Throughput", figure_.unit), headingOf("p99", Unit::Nanoseconds),
                                   "Remark"}};
    for (const LoadLine& line : figure_.lines) {
        for (std::size_t value = 0; value < line.pooled.points.size(); ++value) {
            QStringList remarks;
            if (line.knee == value) {
                remarks << (line.kneeIsClear ? "knee" : "knee, unclear");
            }
            if (line.lowerBounds.contains(value)) {
                remarks << "p99 is a lower bound";
            }
            const Point point = line.pooled.points[value];
            table.rows.push_back({labelledName(line.pooled), QString::fromStdString(figure_.values.at(value)), point.x,
                                  point.y, remarks.join("; ")});
        }
    }
    return table;
}

void LoadPlot::mouseMoveEvent(QMouseEvent* event)
{
    pointAt(valueNear(event->position()));
    setCursor(cursor_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void LoadPlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<std::size_t> value = valueNear(event->position());
        value && event->button() == Qt::LeftButton) {
        emit valuePicked(*value);
    }
}

void LoadPlot::leaveEvent(QEvent* /*event*/)
{
    pointAt(std::nullopt);
}

void LoadPlot::keyPressEvent(QKeyEvent* event)
{
    if (figure_.values.empty()) {
        Chart::keyPressEvent(event);
        return;
    }
    const std::size_t last = figure_.values.size() - 1;
    switch (event->key()) {
    case Qt::Key_Left:
        pointAt(cursor_ ? std::max<std::size_t>(*cursor_, 1) - 1 : last);
        break;
    case Qt::Key_Right:
        pointAt(cursor_ ? std::min(*cursor_ + 1, last) : 0);
        break;
    case Qt::Key_Home:
        pointAt(0);
        break;
    case Qt::Key_End:
        pointAt(last);
        break;
    case Qt::Key_Escape:
        pointAt(std::nullopt);
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (cursor_) {
            emit valuePicked(*cursor_);
        }
        break;
    default:
        Chart::keyPressEvent(event);
    }
}

} // namespace fg
