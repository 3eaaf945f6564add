#pragma once

#include <QSyntaxHighlighter>

namespace fg {

/// In the theme's colours as they are when it highlights.
class TomlHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;
};

} // namespace fg
