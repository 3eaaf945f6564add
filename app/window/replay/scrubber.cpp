#include "app/window/replay/scrubber.h"

#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

// In pixels at the ordinary size of text.
constexpr int knobRadius = 7;
constexpr int labelHeight = 15;
constexpr int trackLevel = 30;
constexpr int wholeHeight = 44;
constexpr int reach = 6;

QColor colourOf(Event::Kind kind)
{
    if (kind == Event::Kind::Checkpoint) {
        return theme().muted;
    }
    return kind == Event::Kind::Note ? theme().accent : theme().bad;
}

} // namespace

Scrubber::Scrubber(const TimeCursor& cursor, Playback& playback) : cursor_(&cursor), playback_(&playback)
{
    setAccessibleName("Replay position");
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
    connect(cursor_, &TimeCursor::moved, this, &Scrubber::followPlayhead);
    connect(cursor_, &TimeCursor::windowChanged, this, qOverload<>(&QWidget::update));
    connect(playback_, &Playback::changed, this, qOverload<>(&QWidget::update));
}

void Scrubber::setFlags(std::vector<Flag> flags)
{
    flags_ = std::move(flags);
    std::ranges::stable_sort(flags_, {}, &Flag::time);
    update();
}

QSize Scrubber::sizeHint() const
{
    return {scaled(300), scaled(wholeHeight)};
}

QSize Scrubber::minimumSizeHint() const
{
    return {scaled(80), scaled(wholeHeight)};
}

QPoint Scrubber::positionOf(double time) const
{
    const Band all = cursor_->extent();
    const double share = all.to > all.from ? std::clamp((time - all.from) / (all.to - all.from), 0.0, 1.0) : 0;
    const int margin = scaled(knobRadius) + 2;
    return {margin + static_cast<int>(std::lround(share * (width() - (2 * margin)))), scaled(trackLevel)};
}

double Scrubber::timeAt(int x) const
{
    const Band all = cursor_->extent();
    const int left = positionOf(all.from).x();
    return all.from + ((all.to - all.from) * (x - left) / std::max(positionOf(all.to).x() - left, 1));
}

void Scrubber::followPlayhead()
{
    const std::optional<double> at = cursor_->playhead();
    if (knob_ != (at ? std::optional(positionOf(*at).x()) : std::nullopt)) {
        update();
    }
}

void Scrubber::paintEvent(QPaintEvent* /*event*/)
{
    if (!isEnabled()) {
        return;
    }
    QPainter painter(this);
    paintEvents(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto track = [&](Band time, const QColor& colour, int thickness) {
        painter.setPen(QPen(colour, scaled(thickness), Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(positionOf(time.from), positionOf(time.to));
    };
    if (const std::optional<Band> selection = cursor_->selection()) {
        QColor wash = theme().accent;
        wash.setAlpha(60);
        track(*selection, wash, 12);
    }
    track(cursor_->extent(), theme().border, 4);
    const Band window = cursor_->window();
    const std::optional<double> at = cursor_->playhead();
    const QPoint knob = positionOf(at.value_or(window.from));
    knob_ = at ? std::optional(knob.x()) : std::nullopt;
    track({window.from, at.value_or(window.from)}, theme().accent, 4);
    painter.setPen(QPen(hasFocus() ? theme().text : theme().accent, 2));
    painter.setBrush(at ? theme().accent : theme().page);
    painter.drawEllipse(knob, scaled(knobRadius) - 1, scaled(knobRadius) - 1);
    paintFlags(painter);
}

void Scrubber::paintEvents(QPainter& painter) const
{
    for (const Event& event : playback_->events()) {
        const QPoint top = positionOf(event.time) + QPoint(-1, scaled(5));
        // Trouble is taller too, as colour must not be the only sign.
        painter.fillRect(QRect(top, QSize(2, scaled(event.kind == Event::Kind::Checkpoint ? 4 : 8))),
                         colourOf(event.kind));
    }
}

void Scrubber::paintFlags(QPainter& painter) const
{
    painter.setFont(fontOf(11));
    const std::optional<Event>& reached = playback_->reached();
    const auto label = [&](const QString& text, int centre, int from, int to) {
        const QString shown = painter.fontMetrics().elidedText(text.simplified(), Qt::ElideRight, to - from);
        const int wide = painter.fontMetrics().horizontalAdvance(shown) + 1;
        const int left = std::max(std::min(centre - (wide / 2), to - wide), from);
        painter.drawText(QRect(left, 0, wide, scaled(labelHeight)), Qt::AlignVCenter, shown);
    };
    const auto xOf = [&](std::size_t place) { return positionOf(flags_[place].time).x(); };
    for (std::size_t index = 0; index < flags_.size(); ++index) {
        const QPointF tip(xOf(index), scaled(trackLevel - knobRadius));
        const double size = scaled(4);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().warning);
        painter.drawPolygon(QPolygonF({tip, tip + QPointF(-size, -1.7 * size), tip + QPointF(size, -1.7 * size)}));
        const int from = index == 0 ? 0 : ((xOf(index - 1) + xOf(index)) / 2) + 4;
        const int to = index + 1 == flags_.size() ? width() : ((xOf(index) + xOf(index + 1)) / 2) - 4;
        if (!reached && to - from > scaled(40)) {
            painter.setPen(theme().muted);
            label(flags_[index].text, xOf(index), from, to);
        }
    }
    if (reached) {
        painter.setFont(fontOf(12, QFont::DemiBold));
        painter.setPen(theme().text);
        label(qtText(reached->text), positionOf(reached->time).x(), 0, width());
    }
}

const Scrubber::Flag* Scrubber::flagAt(QPoint position) const
{
    const auto distance = [&](const Flag& flag) { return std::abs(positionOf(flag.time).x() - position.x()); };
    const auto nearest = std::ranges::min_element(flags_, {}, distance);
    const bool above = position.y() < scaled(trackLevel - knobRadius);
    return above && nearest != flags_.end() && distance(*nearest) <= scaled(2 * reach) ? &*nearest : nullptr;
}

QString Scrubber::tipAt(QPoint position) const
{
    if (const Flag* flag = flagAt(position)) {
        return flag->text;
    }
    const std::vector<Event>& events = playback_->events();
    const auto distance = [&](const Event& event) { return std::abs(positionOf(event.time).x() - position.x()); };
    const auto nearest = std::ranges::min_element(events, {}, distance);
    return nearest != events.end() && distance(*nearest) <= scaled(reach) ? qtText(nearest->text) : QString();
}

bool Scrubber::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const QString tip = tipAt(dynamic_cast<QHelpEvent&>(*event).pos());
        setToolTip(tip.isEmpty() ? tip : literalToolTip(tip));
    }
    return QWidget::event(event);
}

void Scrubber::mousePressEvent(QMouseEvent* event)
{
    const Flag* flag = flagAt(event->pos());
    dragging_ = flag == nullptr && event->button() == Qt::LeftButton;
    if (flag != nullptr) {
        emit flagPicked(flag->place);
    } else {
        mouseMoveEvent(event);
    }
}

void Scrubber::mouseMoveEvent(QMouseEvent* event)
{
    if (dragging_) {
        playback_->seek(timeAt(event->pos().x()));
    }
}

void Scrubber::keyPressEvent(QKeyEvent* event)
{
    const int stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        playback_->step(event->key() == Qt::Key_Left ? -stride : stride);
    } else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
        playback_->seek(event->key() == Qt::Key_Home ? cursor_->window().from : cursor_->window().to);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace fg
