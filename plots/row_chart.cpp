#include "plots/row_chart.h"

#include "plots/marker.h"
#include "plots/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr int rowHeight = 36;
constexpr int markerWidth = 18;
constexpr int nameGap = 12;

QFont nameFont()
{
    return fontOf(12, QFont::Medium);
}

} // namespace

RowChart::RowChart(QWidget* parent) : SpotChart(parent)
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void RowChart::setRows(std::vector<Series> rows)
{
    rows_ = std::move(rows);
    relayout();
}

QSize RowChart::sizeHint() const
{
    const int rows = rows_.empty() ? 2 : static_cast<int>(rows_.size());
    return {scaled(560), area().top() + (rows * scaled(rowHeight)) + scaled(23)};
}

QSize RowChart::minimumSizeHint() const
{
    return {scaled(280), sizeHint().height()};
}

void RowChart::laidOut()
{
    SpotChart::laidOut();
    if (!exporting() && std::exchange(wantedHeight_, sizeHint().height()) != sizeHint().height()) {
        updateGeometry();
    }
}

QRectF RowChart::rowArea(std::size_t row) const
{
    const QRectF all = area();
    const double height = all.height() / static_cast<double>(rows_.size());
    return {all.left(), all.top() + (static_cast<double>(row) * height), all.width(), height};
}

int RowChart::labelsAcross(int width)
{
    return std::max(width / scaled(64), 3);
}

Axis RowChart::withRoomAtEnd(Axis axis, int width)
{
    const double share = 20 * textScale() / std::max(width, 1);
    axis.high *= axis.logarithmic ? std::pow(axis.high / axis.low, share) : 1 + share;
    return axis;
}

int RowChart::labelRoom() const
{
    const QFontMetrics metrics(nameFont());
    int longest = scaled(56);
    for (const Series& row : rows_) {
        longest = std::max(longest, metrics.horizontalAdvance(QString::fromStdString(row.name)) + 1);
    }
    // Every figure has a margin of its own beside this.
    return std::min(longest + scaled(markerWidth), bounds().width() * 3 / 10);
}

void RowChart::paintName(QPainter& painter, std::size_t row) const
{
    const Series& series = rows_[row];
    const double middle = rowArea(row).center().y();
    const int line = scaled(14);
    const int room = area().left() - scaled(markerWidth + nameGap);
    const double top = middle - (series.simulated ? line : line / 2.0);
    constexpr int flags = Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip;
    paintMarker(painter, {7 * textScale(), top + (line / 2.0)}, series.candidate, scaled(9));
    painter.setFont(nameFont());
    painter.setPen(theme().text);
    painter.drawText(QRectF(scaled(markerWidth), top, room, line), flags,
                     painter.fontMetrics().elidedText(QString::fromStdString(series.name), Qt::ElideMiddle, room));
    if (series.simulated) {
        painter.setFont(fontOf(11));
        painter.setPen(theme().muted);
        painter.drawText(QRectF(scaled(markerWidth), middle, room, line), flags, "simulated");
    }
}

void RowChart::paintUnder(QPainter& painter) const
{
    if (rows_.empty()) {
        return;
    }
    for (const Tick& tick : drawing().x.ticks) {
        painter.fillRect(qFloor(xOf(tick.value)), area().top(), 1, area().height(), theme().grid);
    }
    painter.fillRect(area().left(), area().bottom(), area().width(), 1, theme().border);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        paintName(painter, row);
    }
}

} // namespace fg
