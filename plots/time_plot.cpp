#include "plots/time_plot.h"

#include "plots/marker.h"
#include "plots/readout.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace fg {

TimePlot::TimePlot(Unit unit, TimeCursor& cursor, QWidget* parent) : Chart(parent), unit_(unit), cursor_(&cursor)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    connect(cursor_, &TimeCursor::moved, this, &TimePlot::followCursor);
}

void TimePlot::plot(std::vector<Series> series, double from, double to)
{
    from_ = from;
    to_ = to;
    setSeries(std::move(series));
    followCursor();
}

void TimePlot::fitAxes(Drawing& drawing, QSize size) const
{
    constexpr int pixelsPerTimeLabel = 80;
    drawing.x = to_ > from_ ? timeAxis(from_, to_, size.width() / pixelsPerTimeLabel) : Axis{};
    const int room = labelsThatFit(size.height());
    if (unit_ == Unit::Nanoseconds) {
        drawing.y = latencyAxis(drawing.series, room);
    } else if (unit_ == Unit::Percent) {
        drawing.y = percentAxis(room);
    } else if (unit_ == Unit::PerSecond) {
        drawing.y = rateAxis(drawing.series, room);
    } else {
        drawing.y = throughputAxis(drawing.series, room);
    }
}

void TimePlot::paintOver(QPainter& painter) const
{
    Chart::paintOver(painter);
    if (folded()) {
        return;
    }
    paintWarmUp(painter);
    if (const std::optional<double> time = cursor_->time(); time && !drawing().series.empty()) {
        paintCursor(painter, *time);
    } else {
        paintLegend(painter);
    }
}

void TimePlot::paintWarmUp(QPainter& painter) const
{
    const QString label = "warm-up";
    QRectF shade = area();
    shade.setRight(positionOf({}).x());
    painter.setFont(fontOf(11));
    painter.setPen(theme().muted);
    if (from_ < 0 && shade.width() > painter.fontMetrics().horizontalAdvance(label)) {
        painter.drawText(shade, Qt::AlignHCenter | Qt::AlignTop, label);
    }
}

void TimePlot::paintLegend(QPainter& painter) const
{
    constexpr int swatch = 12;
    const QString label = "checkpoint";
    painter.setFont(fontOf(12));
    painter.setPen(theme().muted);
    const int labelLeft = area().right() - painter.fontMetrics().horizontalAdvance(label);
    QRect box(labelLeft - swatch - 5, (titleHeight - swatch) / 2, swatch, swatch);
    bool any = false;
    for (std::size_t place = drawing().series.size(); place > 0; --place) {
        const Series& series = drawing().series[place - 1];
        if (!series.bands.empty() && box.left() > titleWidth() + swatch) {
            painter.fillRect(box, bandColour(series.candidate));
            painter.fillRect(box.left(), box.top(), swatch, 3, candidateColour(series.candidate));
            box.translate(-swatch - 3, 0);
            any = true;
        }
    }
    if (any) {
        painter.drawText(QRect(labelLeft, 0, width() - labelLeft, titleHeight), Qt::AlignVCenter, label);
    }
}

void TimePlot::paintCursor(QPainter& painter, double time) const
{
    const Readout readout = readoutAt(time, drawing().series, unit_);
    const auto x = static_cast<int>(positionOf({.x = time}).x());
    painter.setPen(theme().text);
    painter.drawLine(x, area().top() - 4, x, area().bottom());
    for (const Reading& reading : readout.readings) {
        if (reading.point) {
            paintMarker(painter, positionOf({.x = time, .y = reading.point->y}), reading.candidate, 10);
        }
    }
    paintReadout(painter, readout, QRect(0, 1, width(), titleHeight - 2), titleWidth() + 14, x);
}

void TimePlot::followCursor()
{
    const std::optional<double> time = cursor_->time();
    const bool shown = time && !drawing().series.empty();
    setAccessibleDescription(shown ? readoutAt(*time, drawing().series, unit_).text() : QString());
    updateOverlay();
}

void TimePlot::pointAt(QPointF position)
{
    const double share = (position.x() - area().left()) / area().width();
    cursor_->moveNear(from_ + (share * (to_ - from_)));
}

void TimePlot::enterEvent(QEnterEvent* event)
{
    pointAt(event->position());
}

void TimePlot::mouseMoveEvent(QMouseEvent* event)
{
    pointAt(event->position());
}

void TimePlot::mousePressEvent(QMouseEvent* event)
{
    pointAt(event->position());
}

void TimePlot::leaveEvent(QEvent* /*event*/)
{
    // After a click the cursor stays, so that the arrow keys can take over.
    if (!hasFocus()) {
        cursor_->clear();
    }
}

void TimePlot::keyPressEvent(QKeyEvent* event)
{
    const int stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    switch (event->key()) {
    case Qt::Key_Left:
        cursor_->step(-stride);
        break;
    case Qt::Key_Right:
        cursor_->step(stride);
        break;
    case Qt::Key_Home:
        cursor_->moveNear(from_);
        break;
    case Qt::Key_End:
        cursor_->moveNear(to_);
        break;
    case Qt::Key_Escape:
        cursor_->clear();
        break;
    default:
        Chart::keyPressEvent(event);
    }
}

} // namespace fg
