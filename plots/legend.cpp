#include "plots/legend.h"

#include "plots/marker.h"
#include "plots/spreadsheet.h"
#include "plots/theme.h"

#include <QPainter>

namespace fg {
namespace {

constexpr int markerWidth = 18;

std::vector<QRect> boxesOf(std::span<const Series> series, int width)
{
    const QFontMetrics metrics(fontOf(13));
    std::vector<QRect> boxes;
    QPoint next(0, scaled(6));
    for (const Series& one : series) {
        const int own = std::min(scaled(markerWidth + 20) + metrics.horizontalAdvance(labelledName(one)), width);
        if (next.x() + own > width) {
            next = {0, next.y() + scaled(22)};
        }
        boxes.emplace_back(next, QSize(own, scaled(22)));
        next.rx() += own;
    }
    return boxes;
}

} // namespace

int legendHeight(std::span<const Series> series, int width)
{
    return series.empty() ? 0 : boxesOf(series, width).back().bottom() + 1;
}

void paintLegend(QPainter& painter, std::span<const Series> series, QPoint topLeft, int width, bool withMarkers)
{
    painter.setFont(fontOf(13));
    painter.setPen(theme().text);
    for (std::size_t at = 0; QRect box : boxesOf(series, width)) {
        const Series& one = series[at++];
        box.translate(topLeft);
        if (withMarkers) {
            paintMarker(painter, {box.left() + (7 * textScale()), QRectF(box).center().y()}, one.candidate, scaled(9));
            box.setLeft(box.left() + scaled(markerWidth));
        }
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(labelledName(one), Qt::ElideMiddle, box.width()));
    }
}

} // namespace fg
