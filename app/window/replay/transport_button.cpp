#include "app/window/replay/transport_button.h"

#include "plots/theme.h"

#include <QPainter>

namespace fg {

TransportButton::TransportButton(Sign sign, const QString& name, QString keys) : sign_(sign), keys_(std::move(keys))
{
    setAutoDefault(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setAttribute(Qt::WA_Hover);
    setSign(sign, name);
}

void TransportButton::setSign(Sign sign, const QString& name)
{
    sign_ = sign;
    setAccessibleName(name);
    setToolTip(name + " (" + keys_ + ")");
    update();
}

QSize TransportButton::sizeHint() const
{
    const int side = scaled(isMain() ? 36 : 26);
    return {side, side};
}

void TransportButton::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ink = isEnabled() ? theme().accent : theme().border;
    painter.setPen(hasFocus() ? QPen(theme().text, 2) : Qt::NoPen);
    painter.setBrush(underMouse() && isEnabled() ? theme().accentWash : Qt::transparent);
    if (isMain()) {
        painter.setBrush(ink);
    }
    painter.drawEllipse(QRectF(rect()).adjusted(1, 1, -1, -1));

    painter.translate(QRectF(rect()).center());
    const bool backwards = sign_ == Sign::StepBack || sign_ == Sign::EventBack;
    painter.scale(backwards ? -textScale() : textScale(), textScale());
    painter.setPen(Qt::NoPen);
    painter.setBrush(isMain() ? theme().page : ink);
    paintSign(painter);
}

void TransportButton::paintSign(QPainter& painter) const
{
    switch (sign_) {
    case Sign::Play:
        painter.drawPolygon(QPolygonF({{-4.5, -7.5}, {8, 0}, {-4.5, 7.5}}));
        break;
    case Sign::Pause:
        painter.drawRect(QRectF(-5.5, -6.5, 4, 13));
        painter.drawRect(QRectF(1.5, -6.5, 4, 13));
        break;
    case Sign::Stop:
        painter.drawRoundedRect(QRectF(-5, -5, 10, 10), 1, 1);
        break;
    case Sign::StepBack:
    case Sign::StepOn:
        painter.setPen(QPen(painter.brush(), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygonF({{-2, -4.5}, {2.5, 0}, {-2, 4.5}}));
        break;
    case Sign::EventBack:
    case Sign::EventOn:
        painter.drawPolygon(QPolygonF({{-5, -5.5}, {3, 0}, {-5, 5.5}}));
        painter.drawRect(QRectF(3, -5.5, 2, 11));
        break;
    }
}

} // namespace fg
