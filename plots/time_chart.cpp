#include "plots/time_chart.h"

#include "plots/marker.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include <cmath>
#include <ranges>

namespace fg {
namespace {

/// A click may wander this many pixels.
constexpr double dragFrom = 5;
constexpr double zoomPerKey = 2;
constexpr double zoomPerNotch = 1.25;
constexpr double panPerKey = 0.25;
constexpr double panPerNotch = 0.1;

} // namespace

TimeChart::TimeChart(TimeCursor& cursor, QWidget* parent) : Chart(parent), cursor_(&cursor)
{
    setMouseTracking(true);
    connect(cursor_, &TimeCursor::moved, this, &TimeChart::followCursor);
    connect(cursor_, &TimeCursor::windowChanged, this, [this] { relayout(); });
}

void TimeChart::setMarks(std::vector<Mark> marks)
{
    std::ranges::stable_sort(marks, {}, &Mark::time);
    if (marks != marks_) {
        marks_ = std::move(marks);
        relayout();
    }
}

Band TimeChart::inSight() const
{
    return cursor_->selection().value_or(whole_);
}

Axis TimeChart::timeAxisFor(int width) const
{
    const auto [from, to] = inSight();
    const int label = 38 + (to >= 3600 ? 18 : 0) + (to - from < 5 ? 14 : 0);
    const int gap = width < scaled(300) ? 6 : 36;
    return to > from ? timeAxis(from, to, (width / scaled(label + gap)) + 1) : Axis{};
}

QRect TimeChart::columnsOf(Band band) const
{
    const auto left = static_cast<int>(positionOf({.x = band.from}).x());
    const auto right = static_cast<int>(positionOf({.x = band.to}).x());
    return {left, area().top(), std::max(right - left, 1), area().height()};
}

double TimeChart::timeAt(double x) const
{
    const auto [from, to] = inSight();
    return std::lerp(from, to, std::clamp((x - area().left()) / area().width(), 0.0, 1.0));
}

bool TimeChart::shows(double time) const
{
    constexpr double slack = 1e-6;
    return time >= inSight().from - slack && time <= inSight().to + slack;
}

void TimeChart::followCursor()
{
    const Readout shown = cursor_->time() ? readout(*cursor_->time()) : Readout{};
    setAccessibleDescription(shown.readings.empty() ? QString() : shown.text());
    update();
}

void TimeChart::paintFigure(QPainter& painter) const
{
    painter.setFont(fontOf(11));
    const QFontMetrics metrics = painter.fontMetrics();
    const QRect inner = area();
    int limit = inner.right();
    for (const Mark& mark : marks_ | std::views::reverse) {
        if (!shows(mark.time)) {
            continue;
        }
        const int x = columnsOf({mark.time, mark.time}).left();
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setPen(QPen(theme().warning, 1, Qt::DotLine));
        painter.drawLine(x, inner.top(), x, inner.bottom());
        // On a low figure the words would cover the peak that they are about, and are left to the tool tip.
        const int room = std::min(limit - x - scaled(14), scaled(220));
        if (!mark.text.isEmpty() && room > scaled(30) && inner.height() > scaled(120)) {
            const QString text = metrics.elidedText(mark.text.simplified(), Qt::ElideRight, room);
            const QRect box(x + 1, inner.top(), metrics.horizontalAdvance(text) + scaled(10), metrics.height());
            painter.fillRect(box, theme().warningWash);
            painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, text);
        }
        const double half = 4 * textScale();
        const QPointF tip(x + 0.5, inner.top() + 1);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().warning);
        painter.drawPolygon(QPolygonF{{tip, tip - QPointF(half, 2 * half), tip - QPointF(-half, 2 * half)}});
        limit = x;
    }
}

void TimeChart::paintOver(QPainter& painter) const
{
    const std::optional<double> time = cursor_->playhead() ? cursor_->playhead() : cursor_->time();
    if (dragged_ && !exporting()) {
        paintDrag(painter, *dragged_);
    } else if (time && shows(*time) && !exporting()) {
        paintCursor(painter, *time);
    } else {
        paintKey(painter);
    }
}

void TimeChart::paintDrag(QPainter& painter, Band band) const
{
    const Band ordered{std::min(band.from, band.to), std::max(band.from, band.to)};
    const QRect box = columnsOf(ordered);
    QColor wash = theme().accent;
    wash.setAlpha(40);
    painter.fillRect(box, wash);
    painter.setPen(theme().accent);
    painter.drawLine(box.topLeft(), box.bottomLeft());
    painter.drawLine(box.topRight(), box.bottomRight());
    const double perSecond = inSight().to - inSight().from > 30 ? 1 : 10;
    const auto text = [&](double time) {
        return QString::fromStdString(clockText(std::round(time * perSecond) / perSecond));
    };
    paintReadout(painter, {.place = text(ordered.from) + " to " + text(ordered.to)}, besideTitle(), area(),
                 box.center().x());
}

void TimeChart::paintCursor(QPainter& painter, double time) const
{
    const double stop = cursor_->time().value_or(time);
    const Readout shown = readout(stop);
    if (shown.readings.empty()) {
        return;
    }
    const int x = columnsOf({time, time}).left();
    painter.fillRect(x, area().top() - 4, scaled(1), area().height() + 4, theme().text);
    for (const Reading& reading : shown.readings) {
        if (!reading.point) {
            continue;
        }
        if (!reading.marked) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(theme().text, 1.5));
            painter.setBrush(theme().page);
            painter.drawEllipse(QPointF(x + 0.5, positionOf(*reading.point).y()), scaled(3), scaled(3));
        } else if (shows(stop)) {
            paintMarker(painter, positionOf({.x = stop, .y = reading.point->y}), reading.candidate, scaled(10));
        }
    }
    paintReadout(painter, shown, besideTitle(), area(), x);
}

void TimeChart::extendMenu(QMenu& menu)
{
    if (cursor_->extent().to <= cursor_->extent().from) {
        return;
    }
    const auto add = [&](const QString& text, bool enabled, auto work) {
        QAction* action = menu.addAction(text);
        action->setEnabled(enabled);
        connect(action, &QAction::triggered, this, std::move(work));
    };
    menu.addSeparator();
    add("&Zoom in\t+", true, [this] { zoomAtCursor(zoomPerKey); });
    add("&Undo zoom\tBackspace", cursor_->canUndo(), [this] { cursor_->undo(); });
    add("Show &everything\t0", cursor_->selection().has_value(), [this] { cursor_->select(std::nullopt); });
}

bool TimeChart::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip) {
        return Chart::event(event);
    }
    const auto& help = dynamic_cast<QHelpEvent&>(*event);
    QString notes;
    for (const Mark& mark : marks_) {
        if (shows(mark.time) && std::abs(positionOf({.x = mark.time}).x() - help.pos().x()) < scaled(8)) {
            notes += "<p>" + mark.text.toHtmlEscaped() + "</p>";
        }
    }
    if (notes.isEmpty()) {
        return Chart::event(event);
    }
    QToolTip::showText(help.globalPos(), notes, this);
    return true;
}

void TimeChart::enterEvent(QEnterEvent* event)
{
    cursor_->moveNear(timeAt(event->position().x()));
}

void TimeChart::leaveEvent(QEvent* /*event*/)
{
    // After a click the cursor stays, so that the arrow keys can take over.
    if (!hasFocus()) {
        cursor_->clear();
    }
}

void TimeChart::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && !folded()) {
        pressedAt_ = event->position().x();
        cursor_->moveNear(timeAt(*pressedAt_));
    }
}

void TimeChart::mouseMoveEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    const bool selectable = cursor_->extent().to > cursor_->extent().from;
    if (pressedAt_ && selectable && (dragged_ || std::abs(x - *pressedAt_) > dragFrom)) {
        dragged_ = {timeAt(*pressedAt_), timeAt(x)};
        update();
    }
    cursor_->moveNear(timeAt(x));
}

void TimeChart::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !pressedAt_) {
        return;
    }
    const double pressed = *std::exchange(pressedAt_, std::nullopt);
    const double x = event->position().x();
    const bool dragged = std::exchange(dragged_, std::nullopt).has_value();
    update();
    if (std::abs(x - pressed) > dragFrom) {
        cursor_->select(Band{timeAt(pressed), timeAt(x)});
    } else if (!dragged) {
        cursor_->seek(timeAt(x));
    }
}

void TimeChart::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        cursor_->select(std::nullopt);
    }
}

void TimeChart::wheelEvent(QWheelEvent* event)
{
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    const bool sideways = event->modifiers() == Qt::ShiftModifier || std::abs(notches.x()) > std::abs(notches.y());
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        cursor_->zoomBy(std::pow(zoomPerNotch, notches.y()), timeAt(event->position().x()));
    } else if (sideways && cursor_->selection()) {
        cursor_->panBy(-panPerNotch * (notches.x() + notches.y()));
    } else {
        // The page scrolls.
        event->ignore();
    }
}

void TimeChart::keyPressEvent(QKeyEvent* event)
{
    if (!moveByKey(*event) && !zoomByKey(*event)) {
        Chart::keyPressEvent(event);
    }
}

bool TimeChart::moveByKey(const QKeyEvent& event)
{
    const int direction = event.key() == Qt::Key_Left ? -1 : 1;
    switch (event.key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        if (event.modifiers().testFlag(Qt::ControlModifier)) {
            cursor_->panBy(direction * panPerKey);
        } else {
            cursor_->step(direction * (event.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1));
        }
        return true;
    case Qt::Key_Home:
        cursor_->seek(inSight().from);
        return true;
    case Qt::Key_End:
        cursor_->seek(inSight().to);
        return true;
    case Qt::Key_Escape: {
        // With nothing here to call off, it is the window's.
        const bool used = pressedAt_ || (cursor_->time() && !cursor_->playhead());
        pressedAt_.reset();
        dragged_.reset();
        cursor_->clear();
        update();
        return used;
    }
    default:
        return false;
    }
}

bool TimeChart::zoomByKey(const QKeyEvent& event)
{
    switch (event.key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoomAtCursor(zoomPerKey);
        return true;
    case Qt::Key_Minus:
        zoomAtCursor(1 / zoomPerKey);
        return true;
    case Qt::Key_0:
        cursor_->select(std::nullopt);
        return true;
    case Qt::Key_BracketLeft:
        cursor_->select(Band{cursor_->time().value_or(inSight().from), inSight().to});
        return true;
    case Qt::Key_BracketRight:
        cursor_->select(Band{inSight().from, cursor_->time().value_or(inSight().to)});
        return true;
    case Qt::Key_Backspace:
        if (event.modifiers().testFlag(Qt::ShiftModifier)) {
            cursor_->redo();
        } else {
            cursor_->undo();
        }
        return true;
    default:
        return false;
    }
}

void TimeChart::zoomAtCursor(double factor)
{
    const std::optional<double> time = cursor_->time();
    cursor_->zoomBy(factor, time && shows(*time) ? *time : (inSight().from + inSight().to) / 2);
}

} // namespace fg
