#pragma once

#include "app/report/layout/box.h"

// Text broken into lines.
namespace fg::layout {

/// Words, and what stands before their first line.
struct Phrase {
    std::string_view text;
    Style style;
    bool flushRight = false;
    std::optional<std::size_t> candidate;
    /// It only gives the sign. The colour is the style's.
    doc::Tone tone = doc::Tone::Plain;
};

/// The widths that something can be set in.
struct Extent {
    /// Any narrower, and a word must be broken.
    double least = 0;
    /// Any wider gains nothing.
    double most = 0;

    void include(const Extent& other) { *this = {std::max(least, other.least), std::max(most, other.most)}; }
};

/// The room that its marker and its sign take.
double indentOf(const Phrase& phrase);
Extent extentOf(const Phrase& phrase);
/// In as many lines as it takes. A figure stays with its unit, and a word breaks only if no line could hold it.
Box set(const Phrase& phrase, double width);
/// On one line, shortened if need be. Only for what stands in full elsewhere.
Box setShortened(const Phrase& phrase, double width);

} // namespace fg::layout
