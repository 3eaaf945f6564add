#include "plots/marker.h"

#include "plots/paper.h"
#include "plots/theme.h"

#include <QPainter>

#include <array>
#include <cmath>
#include <numbers>

namespace fg {
namespace {

/// A regular polygon, or a star where every second corner is pulled in.
struct Shape {
    int corners = 0;
    /// Where the first corner points, in degrees clockwise from the top.
    double turn = 0;
    /// Chosen so that all shapes look equally heavy.
    double radius = 1;
    double innerRadius = radius;
};

constexpr std::size_t lookCount = 8;

// Yellow is hard to see on white, so it comes last. Black stands for the theme's text colour.
constexpr QRgb black = 0x000000;
constexpr QRgb yellow = 0xf0e442;
constexpr std::array<QRgb, lookCount> colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                              0xe69f00, 0x56b4e9, black,    yellow};

constexpr std::size_t firstOtherLook = std::size_t{1} << 30U;
constexpr std::array<QRgb, 4> otherColours{black, 0x8a63d2, 0xa07c3c, 0x7f8a9d};

constexpr std::array<Shape, lookCount> shapes{{
    {.corners = 24},                                               // circle
    {.corners = 4, .turn = 45, .radius = 1.25},                    // square
    {.corners = 4, .radius = 1.25},                                // diamond
    {.corners = 3, .radius = 1.35},                                // triangle
    {.corners = 3, .turn = 180, .radius = 1.35},                   // triangle, point down
    {.corners = 10, .radius = 1.4, .innerRadius = 0.65},           // star
    {.corners = 8, .turn = 45, .radius = 1.5, .innerRadius = 0.5}, // cross
    {.corners = 3, .turn = 90, .radius = 1.35},                    // triangle, point right
}};

} // namespace

QColor candidateColour(std::size_t candidate)
{
    const QRgb colour = candidate >= firstOtherLook ? otherColours.at(candidate % otherColours.size())
                                                    : colours.at(candidate % lookCount);
    if (colour == yellow && onPaper()) {
        return QColor(yellow).darker(125);
    }
    return colour == black ? theme().text : QColor(colour);
}

QPainterPath candidateShape(std::size_t candidate, double size)
{
    // Beyond eight the colours come round again, each with another shape.
    const Shape& shape = shapes.at((candidate + (candidate / lookCount)) % lookCount);
    QPolygonF outline;
    for (int corner = 0; corner < shape.corners; ++corner) {
        const double angle = (shape.turn + (360.0 * corner / shape.corners)) * std::numbers::pi / 180;
        const double radius = (corner % 2 == 0 ? shape.radius : shape.innerRadius) * size / 2;
        outline << QPointF(radius * std::sin(angle), -radius * std::cos(angle));
    }
    QPainterPath path;
    path.addPolygon(outline);
    path.closeSubpath();
    return path;
}

QList<qreal> candidateDashes(std::size_t candidate)
{
    static const std::array<QList<qreal>, lookCount> dashes{
        {{}, {5, 2}, {1.2, 1.4}, {6, 1.6, 1.2, 1.6}, {10, 2.5}, {2.5, 2.5}, {5, 1.4, 1.2, 1.4, 1.2, 1.4}, {}}};
    return dashes.at(candidate % lookCount);
}

std::size_t otherLook(std::size_t place)
{
    return firstOtherLook + place;
}

void paintMarker(QPainter& painter, QPointF centre, std::size_t candidate, double size)
{
    const QColor colour = candidateColour(candidate);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    if (candidate >= firstOtherLook) {
        painter.setPen(QPen(colour, 1.4));
        painter.setBrush(theme().page);
    } else {
        // In grey, a pale marker is only its outline.
        painter.setPen(QPen(colour.darker(onPaper() ? 160 : 120), 0.8));
        painter.setBrush(colour);
    }
    painter.drawPath(candidateShape(candidate, size).translated(centre));
    painter.restore();
}

} // namespace fg
