#include "app/window/parts/chevron.h"

#include "plots/theme.h"

#include <QPainter>

namespace fg {

QIcon chevronIcon()
{
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().muted, 5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygon({{12, 19}, {24, 31}, {36, 19}}));
    painter.end();
    return pixmap;
}

} // namespace fg
