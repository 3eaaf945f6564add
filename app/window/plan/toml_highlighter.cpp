#include "app/window/plan/toml_highlighter.h"

#include "plots/theme.h"

#include <QRegularExpression>

#include <array>

namespace fg {

void TomlHighlighter::highlightBlock(const QString& text)
{
    // A comment, a heading, a string, a key, and a number or truth value.
    static const QRegularExpression parts(R"((#.*)|(^\s*\[\[?[\w. ]+\]\]?)|("(?:[^"\\]|\\.)*+"?|'[^']*'?))"
                                          R"(|((?<![\w.-])[\w.-]++(?=\s*=))|(\b(?:\d[\w.]*|true|false)))");
    constexpr std::array colours{&Theme::muted, &Theme::accent, &Theme::good, &Theme::text, &Theme::warning};
    for (const QRegularExpressionMatch& match : parts.globalMatch(text)) {
        const auto colour = colours.at(match.lastCapturedIndex() - 1);
        QTextCharFormat format;
        format.setForeground(theme().*colour);
        format.setFontWeight(colour == &Theme::accent ? QFont::Bold : QFont::Normal);
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), format);
    }
}

} // namespace fg
