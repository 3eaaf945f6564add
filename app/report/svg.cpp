#include "app/report/svg.h"

namespace fg {
namespace {

/// Places are whole tenths of a pixel, so that steps between them add up exactly.
QByteArray tenthsText(int tenths)
{
    return QByteArray::number(tenths / 10.0, 'g', 8);
}

QByteArray numberText(double number)
{
    return tenthsText(qRound(number * 10));
}

QByteArray attribute(const QByteArray& name, const QByteArray& value)
{
    return ' ' + name + "=\"" + value + '"';
}

QByteArray colourAttributes(const QByteArray& name, const QColor& colour)
{
    const QByteArray opaque = attribute(name, colour.name().toLatin1());
    return colour.alpha() == 255 ? opaque
                                 : opaque + attribute(name + "-opacity", QByteArray::number(colour.alphaF(), 'f', 2));
}

void appendOutline(QByteArray& path, const QPolygonF& outline)
{
    QPoint last = (outline.front() * 10).toPoint();
    path += 'M' + tenthsText(last.x()) + ' ' + tenthsText(last.y());
    for (qsizetype at = 1; at < outline.size() - (outline.isClosed() ? 1 : 0); ++at) {
        const QPoint step = (outline[at] * 10).toPoint() - last;
        last += step;
        if (step.y() == 0) {
            path += 'h' + tenthsText(step.x());
        } else if (step.x() == 0) {
            path += 'v' + tenthsText(step.y());
        } else {
            path += 'l' + tenthsText(step.x()) + ' ' + tenthsText(step.y());
        }
    }
    path += outline.isClosed() ? "z" : "";
}

QByteArray elementOf(const Sketch::Shape& shape)
{
    const Sketch::Look& look = shape.look;
    QByteArray element = "<path";
    if (look.fill.alpha() > 0) {
        element += colourAttributes("fill", look.fill);
    }
    if (look.stroke.alpha() > 0) {
        element += colourAttributes("stroke", look.stroke) + attribute("stroke-width", numberText(look.width));
    }
    if (!look.dashes.isEmpty()) {
        QByteArrayList dashes;
        for (const double dash : look.dashes) {
            dashes << numberText(dash * look.width);
        }
        element += attribute("stroke-dasharray", dashes.join(' '));
    }
    QByteArray path;
    for (const QPolygonF& outline : shape.outlines) {
        appendOutline(path, outline);
    }
    return element + attribute("d", path) + "/>";
}

QByteArray elementOf(const Sketch::Words& words)
{
    // The reader may lack the font that the labels were fitted with, so each keeps its length.
    return "<text" + attribute("x", numberText(words.start.x())) + attribute("y", numberText(words.start.y())) +
           attribute("textLength", numberText(words.width)) + attribute("lengthAdjust", "spacingAndGlyphs") +
           attribute("font-size", QByteArray::number(words.pixels)) +
           (words.weight == 400 ? "" : attribute("font-weight", QByteArray::number(words.weight))) +
           colourAttributes("fill", words.colour) + '>' + escaped(words.text) + "</text>";
}

} // namespace

QByteArray escaped(const QString& text)
{
    QString safe = text.toHtmlEscaped().replace('\'', "&#39;");
    safe.removeIf([](QChar letter) {
        return (letter.category() == QChar::Other_Control && letter != '\n' && letter != '\t') ||
               letter.unicode() >= 0xfffe;
    });
    return safe.toUtf8();
}

QByteArray svgOf(const Sketch& sketch, const QRectF& viewBox)
{
    const QByteArray width = numberText(viewBox.width());
    const QByteArray height = numberText(viewBox.height());
    QByteArray svg =
        "<svg" + attribute("xmlns", "http://www.w3.org/2000/svg") + attribute("width", width) +
        attribute("height", height) +
        attribute("viewBox", numberText(viewBox.x()) + ' ' + numberText(viewBox.y()) + ' ' + width + ' ' + height) +
        attribute("fill", "none") + attribute("stroke-linejoin", "round") +
        attribute("font-family", "Inter, system-ui, sans-serif") + attribute("xml:space", "preserve") + '>';
    for (const auto& mark : sketch.marks) {
        svg += std::visit([](const auto& one) { return elementOf(one); }, mark);
    }
    return svg + "</svg>";
}

} // namespace fg
