#pragma once

#include "core/record/document.h"

#include <QColor>

// How a printed page looks. Every length under layout/ is in points.
namespace fg::layout {

namespace colour {
constexpr QRgb ink = 0x1b2130;
constexpr QRgb muted = 0x5a6478;
constexpr QRgb accent = 0x0f3a63;
constexpr QRgb rule = 0xb4bcc9;
constexpr QRgb faintRule = 0xe0e4ea;
constexpr QRgb tint = 0xf4f6f9;
constexpr QRgb paper = 0xffffff;
} // namespace colour

constexpr double hairline = 0.5;

struct Style {
    enum class Face : std::uint8_t { Regular, Medium, Strong, Italic, Fixed };

    double size = 0;
    /// From one line to the next.
    double leading = 0;
    Face face = Face::Regular;
    QRgb colour = colour::ink;

    [[nodiscard]] constexpr Style times(double scale) const { return {size * scale, leading * scale, face, colour}; }
    [[nodiscard]] constexpr Style in(QRgb other) const { return {size, leading, face, other}; }
    [[nodiscard]] constexpr Style as(Face other) const { return {size, leading, other, colour}; }
};

namespace style {
using enum Style::Face;
constexpr Style title{24, 29, Strong, colour::accent};
constexpr Style subtitle{10, 15, Regular, colour::muted};
constexpr Style section{15, 20, Strong, colour::accent};
constexpr Style heading{11, 15, Strong};
constexpr Style lead{10.3, 15.2, Medium};
constexpr Style body{9.4, 14.2};
constexpr Style quotation{10.3, 15.6, Italic};
constexpr Style note{7.8, 11.4, Regular, colour::muted};
constexpr Style code{7.6, 11.2, Fixed};
/// Above a table or a picture.
constexpr Style label{8.8, 12.4, Strong};
constexpr Style columnTitle{7.6, 10.4, Strong, colour::accent};
constexpr Style cell{8.2, 11.4};
constexpr Style cellCode{7, 11.4, Fixed};
constexpr Style cellNote{7, 9.6, Regular, colour::muted};
constexpr Style tileFigure{18, 23, Strong, colour::accent};
/// At the head and the foot of a page.
constexpr Style margin{7.4, 10, Regular, colour::muted};
} // namespace style

struct Paint {
    QRgb ink = colour::ink;
    QRgb wash = colour::tint;
    /// So that the tone survives a grey printer.
    bool hasSign = false;
};

constexpr Paint paintOf(doc::Tone tone)
{
    switch (tone) {
    case doc::Tone::Good:
        return {0x0b6b41, 0xecf6f0, true};
    case doc::Tone::Doubt:
        return {0x8f4a00, 0xfdf5e7, true};
    case doc::Tone::Bad:
        return {0xa82015, 0xfcefed, true};
    case doc::Tone::Muted:
        return {colour::muted};
    case doc::Tone::Plain:
        break;
    }
    return {};
}

} // namespace fg::layout
