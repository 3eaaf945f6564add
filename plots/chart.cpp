#include "plots/chart.h"

#include "plots/theme.h"

#include <QFocusEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr int frameMilliseconds = 16;
constexpr QSize smallest(300, 136);

QFont titleFont()
{
    return fontOf(14, QFont::DemiBold);
}

bool hasValues(const Series& series)
{
    return std::ranges::any_of(series.points, [](const Point& point) { return std::isfinite(point.y); });
}

} // namespace

Chart::Chart(QWidget* parent) : QWidget(parent), canvas_(new Canvas(this)), overlay_(new QWidget(this))
{
    setMinimumSize(smallest);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Chart::redraw);
}

void Chart::setTitle(const QString& title)
{
    setAccessibleName(title);
    updateOverlay();
}

void Chart::setEmptyText(const QString& text)
{
    emptyText_ = text;
    updateOverlay();
}

void Chart::setFolded(bool folded)
{
    folded_ = folded;
    canvas_->setHidden(folded);
    setMinimumHeight(folded ? titleHeight : smallest.height());
    setMaximumHeight(folded ? titleHeight : QWIDGETSIZE_MAX);
}

QRect Chart::area() const
{
    return rect().marginsRemoved({76, titleHeight + 8, 26, 26});
}

QPointF Chart::positionOf(Point point) const
{
    const QRect inner = area();
    return {inner.left() + (drawing_.x.shareOf(point.x) * inner.width()) + 0.5,
            inner.bottom() - (drawing_.y.shareOf(point.y) * inner.height()) + 0.5};
}

QString Chart::shownEmptyText() const
{
    return std::ranges::any_of(drawing_.series, hasValues) ? QString() : emptyText_;
}

void Chart::paintOver(QPainter& painter) const
{
    painter.setFont(titleFont());
    painter.setPen(theme().text);
    painter.drawText(QRect(0, 0, width(), titleHeight), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(accessibleName(), Qt::ElideRight, width()));
    painter.setFont(fontOf(13));
    painter.setPen(theme().muted);
    if (folded_) {
        const QRect rest = rect().adjusted(titleWidth() + 14, 0, 0, 0);
        painter.drawText(rest, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(shownEmptyText(), Qt::ElideRight, rest.width()));
    } else {
        painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap, shownEmptyText());
    }
    if (hasFocus() && focusedByKeyboard_ && !folded_) {
        painter.setPen(theme().accent);
        painter.drawRect(area().adjusted(-1, -4, 1, 1));
    }
}

void Chart::updateOverlay()
{
    overlay_->update();
}

void Chart::setSeries(std::vector<Series> series)
{
    drawing_.series = std::move(series);
    fitAxes(drawing_, area().size());
    redrawSoon();
}

int Chart::titleWidth() const
{
    return QFontMetrics(titleFont()).horizontalAdvance(accessibleName());
}

int Chart::labelsThatFit(int height)
{
    return std::clamp((height / 24) + 1, 3, 7);
}

bool Chart::event(QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        canvas_->resize(size());
        overlay_->resize(size());
        fitAxes(drawing_, area().size());
        redrawSoon();
    } else if (event->type() == QEvent::Show) {
        redraw();
    } else if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        redrawSoon();
    } else if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
        const Qt::FocusReason reason = dynamic_cast<QFocusEvent&>(*event).reason();
        focusedByKeyboard_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
        updateOverlay();
    }
    return QWidget::event(event);
}

bool Chart::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != overlay_ || event->type() != QEvent::Paint) {
        return false;
    }
    QPainter painter(overlay_);
    paintOver(painter);
    return true;
}

void Chart::redrawSoon()
{
    if (isVisible() && !timer_.isActive()) {
        timer_.start(frameMilliseconds);
    }
}

void Chart::redraw()
{
    timer_.stop();
    if (folded_) {
        return;
    }
    // Without values, a scale would suggest some.
    const Axis unlabelled{.high = 3, .ticks = {{1, {}}, {2, {}}, {3, {}}}};
    const Drawing blank{.x = drawing_.x, .y = unlabelled, .shadedTo = drawing_.shadedTo};
    canvas_->draw(std::ranges::any_of(drawing_.series, hasValues) ? drawing_ : blank, area());
    updateOverlay();
}

} // namespace fg
