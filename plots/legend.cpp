#include "plots/legend.h"

#include "plots/marker.h"
#include "plots/paper.h"
#include "plots/spreadsheet.h"
#include "plots/theme.h"

#include <QPainter>

namespace fg {
namespace {

int widthOf(LegendSign sign)
{
    return scaled(sign == LegendSign::MarkerOnLine ? 48 : 18);
}

QFont legendFont()
{
    return fontOf(onPaper() ? 12 : 13);
}

void paintSign(QPainter& painter, const QRectF& box, std::size_t candidate, LegendSign sign)
{
    const QPointF centre(box.left() + ((widthOf(sign) - scaled(4)) / 2.0), box.center().y());
    if (sign == LegendSign::MarkerOnLine) {
        QPen pen(candidateColour(candidate), 1.6 * textScale(), Qt::SolidLine, Qt::FlatCap);
        pen.setDashPattern(candidateDashes(candidate));
        painter.setPen(pen);
        painter.drawLine(QLineF(box.left(), centre.y(), (2 * centre.x()) - box.left(), centre.y()));
    }
    paintMarker(painter, centre, candidate, scaled(9));
}

std::vector<QRect> boxesOf(std::span<const Series> series, int width, LegendSign sign)
{
    const QFontMetrics metrics(legendFont());
    const int height = scaled(onPaper() ? 18 : 22);
    std::vector<QRect> boxes;
    QPoint next(0, scaled(6));
    for (const Series& one : series) {
        const int own = std::min(widthOf(sign) + scaled(20) + metrics.horizontalAdvance(labelledName(one)), width);
        if (next.x() + own > width) {
            next = {0, next.y() + height};
        }
        boxes.emplace_back(next, QSize(own, height));
        next.rx() += own;
    }
    return boxes;
}

} // namespace

int legendHeight(std::span<const Series> series, int width, LegendSign sign)
{
    return series.empty() ? 0 : boxesOf(series, width, sign).back().bottom() + 1;
}

void paintLegend(QPainter& painter, std::span<const Series> series, QPoint topLeft, int width, LegendSign sign)
{
    painter.setFont(legendFont());
    for (std::size_t at = 0; QRect box : boxesOf(series, width, sign)) {
        const Series& one = series[at++];
        box.translate(topLeft);
        if (sign != LegendSign::None) {
            paintSign(painter, box, one.candidate, sign);
            box.setLeft(box.left() + widthOf(sign));
        }
        painter.setPen(theme().text);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(labelledName(one), Qt::ElideMiddle, box.width()));
    }
}

} // namespace fg
