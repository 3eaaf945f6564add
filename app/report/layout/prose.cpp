#include "app/report/layout/blocks.h"
#include "app/report/layout/text.h"
#include "app/report/layout/type.h"

#include <algorithm>

namespace fg::layout {
namespace {

Style styleOf(doc::Text::Style kind)
{
    switch (kind) {
    case doc::Text::Style::Lead:
        return style::lead;
    case doc::Text::Style::Note:
        return style::note;
    case doc::Text::Style::Quotation:
        return style::quotation;
    case doc::Text::Style::Code:
        return style::code;
    case doc::Text::Style::Body:
        break;
    }
    return style::body;
}

/// Scripts other than Latin, Greek and Cyrillic have none, and slanted fonts often lack their letters altogether.
bool hasItalics(std::string_view text)
{
    return std::ranges::none_of(plainText(text),
                                [](QChar each) { return each.isLetter() && each.script() > QChar::Script_Cyrillic; });
}

/// With a tint behind it, a bar at its left, or both.
void addFramed(Flow& flow, const Phrase& phrase, std::optional<QRgb> tint, std::optional<QRgb> bar)
{
    constexpr double inset = 11;
    const double padding = (tint ? 6.5 : 2) * flow.scale();
    Box box;
    box.place(set(phrase, flow.width() - (2 * inset)), inset, padding);
    box.height += padding;
    if (tint) {
        box.fill({0, 0, flow.width(), box.height}, *tint);
    }
    if (bar) {
        box.fill({0, 0, 2, box.height}, *bar);
    }
    flow.space(9);
    flow.addLines(box, phrase.style.leading, padding);
    flow.space(10);
}

} // namespace

void add(Flow& flow, const doc::Heading& heading)
{
    flow.space(17);
    flow.add(set({heading.text, style::heading.times(flow.scale())}, flow.width()));
    flow.space(5);
    flow.keep(cost::afterHeading);
}

void add(Flow& flow, const doc::Text& text)
{
    using enum doc::Text::Style;
    if (text.text.empty()) {
        return;
    }
    Phrase phrase{.text = text.text, .style = styleOf(text.style).times(flow.scale()), .tone = text.tone};
    if (text.tone == doc::Tone::Muted) {
        phrase.style.colour = colour::muted;
    }
    if (text.style == Quotation && !hasItalics(text.text)) {
        phrase.style.face = Style::Face::Regular;
    }
    if (text.style == Note) {
        flow.keep(cost::inGroup);
    }
    if (const Paint paint = paintOf(text.tone); paint.hasSign) {
        phrase.style.colour = colour::ink;
        addFramed(flow, phrase, paint.wash, paint.ink);
    } else if (text.style == Quotation) {
        addFramed(flow, phrase, std::nullopt, colour::accent);
    } else if (text.style == Code) {
        addFramed(flow, phrase, colour::tint, std::nullopt);
    } else {
        flow.addLines(set(phrase, flow.width()), phrase.style.leading);
        flow.space(7);
    }
    // Both introduce what follows.
    if (text.text.ends_with(':') || text.style == Lead) {
        flow.keep(text.style == Lead ? cost::inGroup : cost::loneLine);
    }
}

void add(Flow& flow, const doc::List& list)
{
    const Style body = style::body.times(flow.scale());
    const auto labelOf = [&](std::size_t number) { return list.numbered ? std::to_string(number) + '.' : "•"; };
    const Style labels = body.in(colour::accent).as(Style::Face::Medium);
    const double labelWidth = extentOf({labelOf(list.items.size()), labels}).most + 3;
    const double indent = labelWidth + 6;
    for (std::size_t index = 0; index < list.items.size(); ++index) {
        Box item = set({labelOf(index + 1), labels, true}, labelWidth);
        item.place(set({list.items[index], body}, flow.width() - indent), indent, 0);
        if (index > 0) {
            flow.keep(index == 1 || index + 1 == list.items.size() ? cost::inGroup : cost::betweenRows);
        }
        flow.addLines(item, body.leading);
        flow.space(3.5);
    }
    flow.space(8);
}

} // namespace fg::layout
