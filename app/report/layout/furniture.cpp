#include "app/report/layout/furniture.h"

#include "app/report/layout/logo.h"
#include "app/report/layout/text.h"
#include "core/measure/text.h"

#include <QPageSize>

namespace fg::layout {
namespace {

constexpr Style markStyle = style::margin.as(Style::Face::Strong).in(paintOf(doc::Tone::Doubt).ink);

std::string joined(std::vector<std::string> parts)
{
    std::erase(parts, "");
    return join(parts, " · ");
}

/// Each on a tint of its own, in as many rows as they take.
Box badgesOf(const std::vector<std::string>& marks, double width)
{
    constexpr double inset = 6;
    constexpr double gap = 5;
    Box box;
    QPointF at;
    for (const std::string& mark : marks) {
        const Phrase phrase{mark, markStyle.times(1.08)};
        const double length = std::min(extentOf(phrase).most + (2 * inset), width);
        if (at.x() + length > width) {
            at = {0, box.height + gap};
        }
        Box badge;
        badge.place(set(phrase, length - (2 * inset)), inset, 2.5);
        badge.height += 2.5;
        badge.fill({0, 0, length, badge.height}, paintOf(doc::Tone::Doubt).wash);
        box.place(badge, at.x(), at.y());
        at.rx() += length + gap;
    }
    return box;
}

/// On one line, or else on two, if smaller type will do that.
Box titleOf(std::string_view title, double width, double scale)
{
    for (const double mostLines : {1.5, 2.5}) {
        for (const double step : {1.0, 0.92, 0.85, 0.78}) {
            const Style look = style::title.times(scale * step);
            if (Box box = set({title, look}, width); box.height < mostLines * look.leading) {
                return box;
            }
        }
    }
    return set({title, style::section.times(scale)}, width);
}

bool isAppendix(const doc::Section& section)
{
    return !section.number.empty() && section.number.front() >= 'A';
}

Box contentsLine(const doc::Section& section, int page, double width)
{
    constexpr double column = 26;
    constexpr double padding = 3;
    Box line;
    line.place(set({section.number, style::body.in(colour::muted)}, column), 0, padding);
    line.place(set({section.title, style::body}, width - (3 * column)), column, padding);
    line.place(set({std::to_string(page + 1), style::body, true}, 2 * column), width - (2 * column), padding);
    line.height += padding;
    line.fill({0, line.height - hairline, width, hairline}, colour::faintRule);
    return line;
}

/// The right-hand text is served first, and may have two lines, of which the last is level with the left-hand one.
Box marginLine(std::string_view left, const Phrase& right, double width)
{
    const double rightWidth = std::min(extentOf(right).most, 0.7 * width);
    Box rightBox = set(right, rightWidth);
    if (rightBox.height > 2.5 * right.style.leading) {
        rightBox = setShortened(right, rightWidth);
    }
    Box line = setShortened({left, style::margin}, width - rightWidth - 20);
    line.place(rightBox, width - rightWidth, line.height - rightBox.height);
    return line;
}

} // namespace

Paper paperOf(const doc::Document& document)
{
    constexpr double textWidth = 482; // 170 mm
    constexpr double top = 72;
    constexpr double bottom = 66;
    const QSizeF size = QPageSize::sizePoints(document.letterPaper ? QPageSize::Letter : QPageSize::A4);
    return {size, {(size.width() - textWidth) / 2, top, textWidth, size.height() - top - bottom}};
}

void addTitle(Flow& flow, const doc::Document& document, const std::shared_ptr<const Logo>& logo)
{
    const double scale = flow.scale();
    double width = flow.width();
    Box corner;
    if (logo) {
        const QSizeF size = logo->size().scaled(130, 46, Qt::KeepAspectRatio);
        corner = {size.height(), {{{{width - size.width(), 0}, size}, logo}}};
        width -= size.width() + 20;
    }
    Box box = titleOf(document.title, width, scale);
    box.stack(set({document.subtitle, style::subtitle.times(scale)}, width), 5 * scale);
    box.stack(set({joined({document.author, document.date}), style::subtitle.in(colour::ink).times(scale)}, width));
    box.stack(badgesOf(document.marks, width), 7 * scale);
    box.place(corner, 0, 0);
    box.height += 13 * scale;
    box.fill({0, box.height - 1.5, flow.width(), 1.5}, colour::accent);
    flow.add(box);
}

void addSectionHeading(Flow& flow, const doc::Section& section)
{
    const Style look = style::section.times(flow.scale());
    const std::string label = isAppendix(section) ? "Appendix " + section.number : section.number;
    const Phrase number{label, look.as(Style::Face::Regular).in(colour::muted)};
    const double indent = section.number.empty() ? 0 : extentOf(number).most + 10;
    Box box = set(number, indent);
    box.place(set({section.title, look}, flow.width() - indent), indent, 0);
    box.height = std::max(box.height, look.leading);
    // The first follows the title's rule.
    flow.space(flow.strips().size() > 1 ? 30 : 16);
    flow.add(box);
    flow.space(8);
    flow.keep(section.blocks.empty() ? 0 : cost::afterHeading);
}

void addContents(Flow& flow, const doc::Document& document, const std::vector<int>& pages)
{
    flow.space(30);
    flow.add(set({"Contents", style::section}, flow.width()));
    flow.space(6);
    flow.keep(cost::afterHeading);
    for (std::size_t place = 0; place < document.sections.size(); ++place) {
        const doc::Section& section = document.sections[place];
        if (place > 0 && isAppendix(section) && !isAppendix(document.sections[place - 1])) {
            flow.space(10);
            flow.keep(cost::inGroup);
            flow.add(set({"Appendix", style::label.in(colour::muted)}, flow.width()));
            flow.keep(cost::afterHeading);
        }
        flow.keep(cost::loneLine);
        flow.add(contentsLine(section, pages[place], flow.width()));
    }
}

Box headAndFoot(const doc::Document& document, const Paper& paper, int page, int count)
{
    const QRectF& body = paper.body;
    Box box;
    if (page > 0) {
        box.place(marginLine(document.title, {joined(document.marks), markStyle, true}, body.width()), body.left(),
                  body.top() - 36);
        box.fill({body.left(), body.top() - 22, body.width(), hairline}, colour::rule);
    }
    const std::string number = "Page " + std::to_string(page + 1) + " of " + std::to_string(count);
    box.place(marginLine(joined({document.author, document.date}), {number, style::margin, true}, body.width()),
              body.left(), body.bottom() + 22);
    return box;
}

} // namespace fg::layout
