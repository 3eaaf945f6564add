#include "app/report/layout/box.h"

#include "app/report/layout/logo.h"
#include "app/report/layout/type.h"
#include "plots/marker.h"
#include "plots/paper.h"

#include <QPainter>

namespace fg::layout {
namespace {

void paintMark(QPainter& painter, const QRectF& area, const Mark::Line& line)
{
    paintLine(painter, area, line);
}

void paintMark(QPainter& painter, const QRectF& area, const Mark::Fill& fill)
{
    painter.fillRect(area, QColor(fill.colour));
}

void paintMark(QPainter& painter, const QRectF& area, const Mark::Marker& marker)
{
    // A marker's outline is in a plot's pixels.
    constexpr double pixels = 8;
    const OnPaper paper;
    painter.translate(area.center());
    painter.scale(area.width() / pixels, area.width() / pixels);
    paintMarker(painter, {}, marker.candidate, pixels);
}

/// A tick, an exclamation mark or a cross. They are drawn, so that they need no font and stay out of copied text.
void paintMark(QPainter& painter, const QRectF& area, const Mark::Sign& sign)
{
    const QColor ink(paintOf(sign.tone).ink);
    const bool isHollow = sign.tone == doc::Tone::Doubt;
    painter.translate(area.center());
    painter.scale(area.width() / 20, area.width() / 20);
    painter.setPen(QPen(ink, 1.8));
    painter.setBrush(isHollow ? QColor(colour::paper) : ink);
    if (sign.tone == doc::Tone::Bad) {
        painter.drawRoundedRect(QRectF(-8.5, -8.5, 17, 17), 2, 2);
    } else {
        painter.drawEllipse(QPointF(), 9, 9);
    }
    painter.setPen(QPen(isHollow ? ink : QColor(colour::paper), 2.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (sign.tone == doc::Tone::Good) {
        painter.drawPolyline(QPolygonF({{-4.5, 0.5}, {-1.3, 3.8}, {4.5, -3.5}}));
    } else if (isHollow) {
        painter.drawLines(QList<QLineF>{{0, -4.6, 0, 0.6}, {0, 4.5, 0, 4.7}});
    } else {
        painter.drawLines(QList<QLineF>{{-4, -4, 4, 4}, {-4, 4, 4, -4}});
    }
}

template <typename Picture>
void paintMark(QPainter& painter, const QRectF& area, const std::shared_ptr<const Picture>& picture)
{
    picture->paint(painter, area);
}

} // namespace

void Box::place(const Box& other, double x, double y)
{
    for (const Mark& mark : other.marks) {
        marks.emplace_back(mark).area.translate(x, y);
    }
    height = std::max(height, y + other.height);
}

void Box::stack(const Box& other, double gap, double x)
{
    if (other.height > 0) {
        place(other, x, height > 0 ? height + gap : 0);
    }
}

void paint(QPainter& painter, const Box& box)
{
    // Tints go beneath everything, whenever they were added.
    for (const bool fills : {true, false}) {
        for (const Mark& mark : box.marks) {
            if (std::holds_alternative<Mark::Fill>(mark.what) == fills) {
                painter.save();
                std::visit([&](const auto& what) { paintMark(painter, mark.area, what); }, mark.what);
                painter.restore();
            }
        }
    }
}

} // namespace fg::layout
