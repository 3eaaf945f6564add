#include "app/report/layout/type.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>

#include <algorithm>

namespace fg::layout {
namespace {

/// Fonts are sized in whole pixels, since points would bring in the screen's resolution.
constexpr double pixelsPerPoint = 10;

QFont fontOf(const Style& style)
{
    using enum Style::Face;
    QFont font;
    font.setFamilies({style.face == Fixed ? "DejaVu Sans Mono" : "Inter"});
    font.setStyleHint(style.face == Fixed ? QFont::Monospace : QFont::SansSerif);
    font.setPixelSize(qRound(style.size * pixelsPerPoint));
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setItalic(style.face == Italic);
    font.setWeight(style.face == Medium ? QFont::Medium : QFont::Normal);
    if (style.face == Strong) {
        font.setWeight(QFont::DemiBold);
    }
    // Any spacing turns ligatures off, which a PDF's reader could not search.
    font.setLetterSpacing(QFont::AbsoluteSpacing, style.size > 14 ? -style.size / 7 : 1.0 / 32);
    return font;
}

/// Beside digits and capitals Inter swaps signs such as - : + for raised ones, which stand for no character in a PDF.
/// So only letters are shaped.
QList<QTextLayout::FormatRange> unshapedRanges(const QString& text)
{
    thread_local const QRegularExpression signs(R"([^\p{L}\p{M}\p{Cf} ][^\p{L}\p{M}\p{Cf}]*)");
    // It is shaping that mirrors the brackets in Arabic and Hebrew.
    if (std::ranges::any_of(
            text, [](QChar each) { return each.direction() == QChar::DirR || each.direction() == QChar::DirAL; })) {
        return {};
    }
    QTextCharFormat unshaped;
    unshaped.setFontStyleStrategy(QFont::PreferNoShaping);
    QList<QTextLayout::FormatRange> ranges;
    for (const QRegularExpressionMatch& match : signs.globalMatch(text)) {
        ranges.append({static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), unshaped});
    }
    return ranges;
}

QTextLine layOut(QTextLayout& layout, bool rightToLeft)
{
    QTextOption option(Qt::AlignLeft | Qt::AlignAbsolute);
    option.setWrapMode(QTextOption::NoWrap);
    option.setUseDesignMetrics(true);
    option.setFlags(QTextOption::IncludeTrailingSpaces);
    option.setTextDirection(rightToLeft ? Qt::RightToLeft : Qt::LeftToRight);
    layout.setTextOption(option);
    layout.setFormats(unshapedRanges(layout.text()));
    layout.setCacheEnabled(true);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();
    return line;
}

} // namespace

QString plainText(std::string_view text)
{
    QString plain = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
    plain.replace("\r\n", "\n").replace('\t', "    ");
    for (QChar& each : plain) {
        if (each == '\r' || each == QChar::LineSeparator || each == QChar::ParagraphSeparator) {
            each = '\n';
        } else if (each != '\n' && each.category() == QChar::Other_Control) {
            each = ' ';
        }
    }
    return plain.normalized(QString::NormalizationForm_C);
}

double widthOf(const QString& text, const Style& style)
{
    // Tables ask for the same few words again and again.
    constexpr qsizetype mostRemembered = 20'000;
    thread_local QHash<std::pair<QString, int>, double> known;
    const std::pair key{text, (qRound(style.size * pixelsPerPoint) * 8) + static_cast<int>(style.face)};
    if (const auto found = known.constFind(key); found != known.cend()) {
        return *found;
    }
    if (known.size() > mostRemembered) {
        known.clear();
    }
    QTextLayout layout(text, fontOf(style));
    return known[key] = layOut(layout, false).horizontalAdvance() / pixelsPerPoint;
}

double baselineOf(const Style& style)
{
    constexpr double capitalHeight = 0.73;
    return (style.leading + (capitalHeight * style.size)) / 2;
}

void paintLine(QPainter& painter, const QRectF& area, const Mark::Line& line)
{
    QTextLayout layout(line.text, fontOf(line.style));
    const QTextLine laidOut = layOut(layout, line.rightToLeft);
    painter.translate(line.flushRight ? area.right() : area.left(), area.top() + baselineOf(line.style));
    painter.scale(1 / pixelsPerPoint, 1 / pixelsPerPoint);
    painter.setPen(QColor(line.style.colour));
    laidOut.draw(&painter, {line.flushRight ? -laidOut.horizontalAdvance() : 0, -laidOut.ascent()});
}

} // namespace fg::layout
