#include "app/report/layout/text.h"

#include "app/report/layout/type.h"

#include <QRegularExpression>
#include <QTextBoundaryFinder>

namespace fg::layout {
namespace {

/// So that what was measured to fit still does after rounding.
constexpr double slack = 0.01;

/// Each with the spaces that follow it.
QStringList wordsOf(const QString& paragraph)
{
    thread_local const QRegularExpression word(
        R"( *(?:[≤≥<>±≈] )?[^ ]+(?:(?<=\d) (?:[nµm]?s|min|h|[KMGTP]?i?B(?:/s)?|[KMG]bit/s|[A-Z]{3})\b[^ ]*)?(?: ·)? *)");
    QStringList words;
    for (const QRegularExpressionMatch& match : word.globalMatch(paragraph)) {
        words.append(match.captured());
    }
    return words;
}

QString withoutEndSpaces(QString text)
{
    while (text.endsWith(' ')) {
        text.chop(1);
    }
    return text;
}

QStringList piecesOf(const QString& text, QTextBoundaryFinder::BoundaryType type)
{
    QStringList pieces;
    QTextBoundaryFinder finder(type, text);
    for (qsizetype from = 0; finder.toNextBoundary() > 0; from = finder.position()) {
        pieces.append(text.sliced(from, finder.position() - from));
    }
    return pieces;
}

class LineBreaker {
public:
    LineBreaker(const Style& style, double width) : style_(style), width_(width + slack) {}

    QStringList linesOf(const QString& paragraph)
    {
        for (const QString& word : wordsOf(paragraph)) {
            fits(word) ? add(word) : addInPieces(word);
        }
        endLine();
        return std::exchange(lines_, {});
    }

private:
    [[nodiscard]] double inkOf(const QString& piece) const { return widthOf(withoutEndSpaces(piece), style_); }
    [[nodiscard]] bool fits(const QString& piece) const { return inkOf(piece) <= width_; }

    /// At hyphens and slashes or between ideographs, and failing that anywhere.
    void addInPieces(const QString& word)
    {
        for (const QString& piece : piecesOf(word, QTextBoundaryFinder::Line)) {
            for (const QString& part :
                 fits(piece) ? QStringList{piece} : piecesOf(piece, QTextBoundaryFinder::Grapheme)) {
                add(part);
            }
        }
    }

    void add(const QString& piece)
    {
        const QString ink = withoutEndSpaces(piece);
        const double width = widthOf(ink, style_);
        if (!line_.isEmpty() && !ink.isEmpty() && used_ + width > width_) {
            endLine();
        }
        line_ += piece;
        used_ += width + (static_cast<double>(piece.size() - ink.size()) * widthOf(" ", style_));
    }

    void endLine()
    {
        lines_.append(withoutEndSpaces(std::exchange(line_, {})));
        used_ = 0;
    }

    Style style_;
    double width_;
    QStringList lines_;
    QString line_;
    double used_ = 0;
};

double symbolSize(const Style& style)
{
    return std::min(style.size, 12.0);
}

void addSymbols(Box& box, const Phrase& phrase, double x)
{
    const double size = symbolSize(phrase.style);
    const auto square = [&](double centre, double side) {
        return QRectF(centre - (side / 2), (phrase.style.leading - side) / 2, side, side);
    };
    if (phrase.candidate) {
        box.marks.push_back({square(x + (0.42 * size), 0.66 * size), Mark::Marker{*phrase.candidate}});
        x += 1.25 * size;
    }
    if (paintOf(phrase.tone).hasSign) {
        box.marks.push_back({square(x + (0.47 * size), 0.94 * size), Mark::Sign{phrase.tone}});
    }
}

} // namespace

double indentOf(const Phrase& phrase)
{
    return symbolSize(phrase.style) * ((phrase.candidate ? 1.25 : 0) + (paintOf(phrase.tone).hasSign ? 1.35 : 0));
}

Extent extentOf(const Phrase& phrase)
{
    Extent extent;
    for (const QString& paragraph : plainText(phrase.text).split('\n')) {
        double line = 0;
        for (const QString& word : wordsOf(paragraph)) {
            const QString ink = withoutEndSpaces(word);
            const double width = widthOf(ink, phrase.style);
            extent.include({width, line + width});
            line += width + (static_cast<double>(word.size() - ink.size()) * widthOf(" ", phrase.style));
        }
    }
    return {extent.least + indentOf(phrase), extent.most + indentOf(phrase)};
}

Box set(const Phrase& phrase, double width)
{
    Box box;
    if (phrase.text.empty() && !phrase.candidate) {
        return box;
    }
    const double indent = indentOf(phrase);
    LineBreaker breaker(phrase.style, width - indent);
    QString text = plainText(phrase.text);
    while (text.endsWith('\n')) {
        text.chop(1);
    }
    for (const QString& paragraph : text.split('\n')) {
        const bool rightToLeft = paragraph.isRightToLeft();
        for (const QString& line : breaker.linesOf(paragraph)) {
            if (box.height == 0 && indent > 0) {
                addSymbols(box, phrase, phrase.flushRight ? width - indent - widthOf(line, phrase.style) : 0);
            }
            box.marks.push_back({{indent, box.height, width - indent, phrase.style.leading},
                                 Mark::Line{line, phrase.style, phrase.flushRight, rightToLeft}});
            box.height += phrase.style.leading;
        }
    }
    return box;
}

Box setShortened(const Phrase& phrase, double width)
{
    const QString text = plainText(phrase.text).simplified();
    QString line = text;
    if (widthOf(text, phrase.style) > width + slack) {
        line = LineBreaker(phrase.style, width - widthOf("…", phrase.style)).linesOf(text).front() + "…";
    }
    return {phrase.style.leading,
            {{{0, 0, width, phrase.style.leading},
              Mark::Line{line, phrase.style, phrase.flushRight, text.isRightToLeft()}}}};
}

} // namespace fg::layout
