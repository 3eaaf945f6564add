#include "plots/legend.h"

#include "plots/marker.h"
#include "plots/paper.h"
#include "plots/spreadsheet.h"
#include "plots/theme.h"

#include <QPainter>

#include <algorithm>

namespace fg {
namespace {

int widthOf(LegendSign sign)
{
    return scaled(sign == LegendSign::MarkerOnLine ? 40 : 18);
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

struct Entry {
    QString words;
    /// None for a remark on them all.
    std::optional<std::size_t> candidate;
    QRect box;
};

std::vector<Entry> entriesOf(std::span<const Series> series, int width, LegendSign sign)
{
    // Room is scarce on a page.
    const bool saidOnce = onPaper() && series.size() > 1 && std::ranges::all_of(series, &Series::simulated);
    std::vector<Entry> entries;
    entries.reserve(series.size() + 1);
    for (const Series& one : series) {
        entries.push_back({saidOnce ? QString::fromStdString(one.name) : labelledName(one), one.candidate});
    }
    if (saidOnce) {
        entries.push_back({"(all simulated)"});
    }
    const QFontMetrics metrics(legendFont());
    const int height = scaled(onPaper() ? 18 : 22);
    QPoint next(0, scaled(6));
    for (Entry& entry : entries) {
        const int own =
            std::min((entry.candidate ? widthOf(sign) : 0) + metrics.horizontalAdvance(entry.words) + 2, width);
        if (next.x() + own > width) {
            next = {0, next.y() + height};
        }
        entry.box = {next, QSize(own, height)};
        next.rx() += own + scaled(18);
    }
    return entries;
}

} // namespace

int legendHeight(std::span<const Series> series, int width, LegendSign sign)
{
    return series.empty() ? 0 : entriesOf(series, width, sign).back().box.bottom() + 1;
}

void paintLegend(QPainter& painter, std::span<const Series> series, QPoint topLeft, int width, LegendSign sign)
{
    painter.setFont(legendFont());
    for (const Entry& entry : entriesOf(series, width, sign)) {
        QRect box = entry.box.translated(topLeft);
        if (sign != LegendSign::None && entry.candidate) {
            paintSign(painter, box, *entry.candidate, sign);
            box.setLeft(box.left() + widthOf(sign));
        }
        painter.setPen(entry.candidate ? theme().text : theme().muted);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(entry.words, Qt::ElideMiddle, box.width()));
    }
}

} // namespace fg
