#include "plots/patterns.h"

#include "plots/theme.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

struct Pattern {
    /// From the page's colour at 0 to the ink's at 1.
    float depth = 0;
    bool warm = false;
    bool rising = false;
    bool falling = false;
    bool upright = false;
    bool level = false;
};

/// Neighbours differ most.
constexpr auto patterns = std::to_array<Pattern>({
    {.depth = 1},
    {.depth = 0.12F, .rising = true},
    {.depth = 0.45F},
    {.depth = 0.12F, .warm = true, .upright = true},
    {.depth = 0.8F, .warm = true},
    {.depth = 0.05F, .level = true},
    {.depth = 0.2F, .warm = true},
    {.depth = 0.1F, .rising = true, .falling = true},
    {.depth = 0.35F, .warm = true, .falling = true},
    {.depth = 0.05F, .warm = true, .upright = true, .level = true},
});

const Pattern& patternOf(std::size_t part)
{
    return patterns.at(part % patterns.size());
}

QColor inkOf(const Pattern& pattern)
{
    if (theme().page.lightness() < 128) {
        return pattern.warm ? QColor(0xd9c7ab) : QColor(0xbcc8e0);
    }
    return pattern.warm ? QColor(0x5e4a32) : QColor(0x2b3a55);
}

QColor fillOf(const Pattern& pattern)
{
    const QColor ink = inkOf(pattern);
    const QColor& page = theme().page;
    return QColor::fromRgbF(std::lerp(page.redF(), ink.redF(), pattern.depth),
                            std::lerp(page.greenF(), ink.greenF(), pattern.depth),
                            std::lerp(page.blueF(), ink.blueF(), pattern.depth));
}

/// Cut to the box by hand, as Qt's SVG cannot clip.
QList<QLineF> linesOf(const Pattern& pattern, const QRectF& box)
{
    const double apart = 4.5 * textScale();
    const auto steps = [](double length, double step) { return static_cast<int>(std::ceil(length / step)); };
    QList<QLineF> lines;
    for (int step = 1; step < steps(box.width() + box.height(), apart * 1.4); ++step) {
        const double along = step * apart * 1.4;
        const double left = std::max(along - box.height(), 0.0);
        const double right = std::min(along, box.width());
        if (pattern.rising) {
            lines << QLineF(left, along - left, right, along - right).translated(box.topLeft());
        }
        if (pattern.falling) {
            lines << QLineF(left, left - along, right, right - along).translated(box.bottomLeft());
        }
    }
    for (int step = 1; pattern.upright && step < steps(box.width(), apart); ++step) {
        lines << QLineF(box.topLeft(), box.bottomLeft()).translated(step * apart, 0);
    }
    for (int step = 1; pattern.level && step < steps(box.height(), apart); ++step) {
        lines << QLineF(box.topLeft(), box.topRight()).translated(0, step * apart);
    }
    return lines;
}

} // namespace

void paintPattern(QPainter& painter, const QRectF& box, std::size_t part)
{
    const Pattern& pattern = patternOf(part);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(inkOf(pattern), 0.7, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.setBrush(fillOf(pattern));
    painter.drawRect(box);
    painter.drawLines(linesOf(pattern, box));
}

void paintOnPattern(QPainter& painter, const QRectF& box, std::size_t part, const QString& words)
{
    const Pattern& pattern = patternOf(part);
    painter.setFont(fontOf(11, QFont::Medium));
    QRectF label(0, 0, painter.fontMetrics().horizontalAdvance(words) + scaled(8), painter.fontMetrics().height());
    label.moveCenter(box.center());
    if (label.width() + scaled(8) <= box.width()) {
        painter.fillRect(label, fillOf(pattern));
        painter.setPen(pattern.depth > 0.6F ? theme().page : theme().text);
        painter.drawText(label, Qt::AlignCenter | Qt::TextSingleLine, words);
    }
}

} // namespace fg
