#include "plots/limit_look.h"

#include "plots/theme.h"

#include <QPainter>

namespace fg {
namespace {

constexpr int padding = 4;

QFont labelFont()
{
    return fontOf(12, QFont::Medium);
}

} // namespace

void paintLimitLine(QPainter& painter, QLine line)
{
    QPen pen(theme().bad, scaled(1), Qt::SolidLine, Qt::FlatCap);
    pen.setDashPattern({5, 3});
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(pen);
    painter.drawLine(line);
}

QSize limitLabelSize(const doc::Limit& limit, int room)
{
    const QFontMetrics metrics(labelFont());
    const int width = metrics.horizontalAdvance(QString::fromStdString(limit.label)) + (2 * padding);
    return {std::min(width, room), metrics.height()};
}

void paintLimitLabel(QPainter& painter, const doc::Limit& limit, const QRect& box)
{
    QColor backing = theme().page;
    backing.setAlpha(215);
    painter.fillRect(box, backing);
    painter.setFont(labelFont());
    painter.setPen(theme().bad);
    painter.drawText(
        box, Qt::AlignCenter | Qt::TextSingleLine,
        painter.fontMetrics().elidedText(QString::fromStdString(limit.label), Qt::ElideMiddle, box.width() - padding));
}

} // namespace fg
