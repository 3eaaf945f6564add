#include "app/report/html/blocks.h"

#include "app/report/svg.h"
#include "core/measure/text.h"
#include "core/record/document_parts.h"
#include "plots/marker.h"
#include "plots/paper.h"

#include <QPainter>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>

namespace fg::html {
namespace {

using Kind = doc::Column::Kind;

std::string classesOf(std::vector<std::string> names)
{
    std::erase(names, "");
    return join(names, " ");
}

const char* classOf(doc::Tone tone)
{
    constexpr std::array names{"", "muted", "toned good", "toned doubt", "toned bad"};
    return names.at(static_cast<std::size_t>(tone));
}

const char* classOf(Kind kind)
{
    constexpr std::array names{"", "figures", "code"};
    return names.at(static_cast<std::size_t>(kind));
}

Markup markerOf(std::optional<std::size_t> candidate)
{
    if (!candidate) {
        return {};
    }
    const OnPaper paper;
    Sketch sketch;
    SketchDevice device(sketch);
    QPainter painter(&device);
    paintMarker(painter, {}, *candidate, 9);
    painter.end();
    return Markup::element("span", {{"class", "marker"}, {"aria-hidden", "true"}},
                           Markup::ours(svgOf(sketch, {-7, -7, 14, 14})));
}

bool isToned(const doc::Cell& cell)
{
    return cell.tone != doc::Tone::Plain && cell.tone != doc::Tone::Muted;
}

/// A name or a figure with its unit, which reads badly on two lines.
const char* wrapOf(const std::string& text)
{
    constexpr std::size_t longest = 18;
    return !text.empty() && text.size() <= longest && text.find('\n') == std::string::npos ? "short" : "";
}

Markup contentOf(const doc::Cell& cell, bool mayBeChip)
{
    const bool chip = mayBeChip && isToned(cell);
    const std::string classes = classesOf({classOf(cell.tone), chip ? "chip" : ""});
    const bool bare = classes.empty() && !cell.strong;
    return markerOf(cell.candidate) +
           (bare ? Markup::text(cell.text) : Markup::words(cell.strong ? "strong" : "span", classes, cell.text)) +
           Markup::words("small", "", cell.note);
}

Markup markupOf(const doc::Heading& heading)
{
    return Markup::words("h3", "", heading.text);
}

Markup markupOf(const doc::Text& text)
{
    struct Look {
        const char* element;
        const char* name;
    };
    constexpr auto looks =
        std::to_array<Look>({{"p", ""}, {"p", "lead"}, {"p", "note"}, {"blockquote", ""}, {"pre", ""}});
    const Look& look = looks.at(static_cast<std::size_t>(text.style));
    return Markup::words(look.element, classesOf({look.name, classOf(text.tone)}), text.text);
}

Markup markupOf(const doc::List& list)
{
    Markup items;
    for (const std::string& item : list.items) {
        items += Markup::element("li", {}, Markup::text(item));
    }
    return list.items.empty() ? Markup() : Markup::element(list.numbered ? "ol" : "ul", {}, items);
}

bool isNameless(const doc::Row& row)
{
    const doc::Cell& first = cellOf(row, 0);
    return first.text.empty() && first.note.empty() && !first.candidate;
}

/// For each column, whether its verdicts are all short enough to be chips.
std::vector<bool> chipsIn(const doc::Table& table)
{
    std::vector<bool> chips(table.columns.size());
    for (std::size_t column = 0; column < chips.size(); ++column) {
        chips[column] =
            table.columns[column].kind == Kind::Words && std::ranges::none_of(table.rows, [&](const doc::Row& row) {
                return isToned(cellOf(row, column)) && *wrapOf(cellOf(row, column).text) == 0;
            });
    }
    return chips;
}

/// A row's name also heads the nameless rows beneath it.
Markup groupOf(std::span<const doc::Row> rows, const doc::Table& table, const std::vector<bool>& chips)
{
    Markup all;
    for (auto row = rows.begin(); row != rows.end(); ++row) {
        Markup cells;
        for (std::size_t column = row != rows.begin() && isNameless(*row) ? 1 : 0; column < chips.size(); ++column) {
            const doc::Cell& cell = cellOf(*row, column);
            const std::ptrdiff_t span = column > 0 ? 1 : std::find_if_not(row + 1, rows.end(), isNameless) - row;
            cells += Markup::element(column == 0 ? "th" : "td",
                                     {{"scope", column == 0 ? "row" : ""},
                                      {"rowspan", span > 1 ? std::to_string(span) : ""},
                                      {"class", classesOf({classOf(table.columns[column].kind), wrapOf(cell.text)})}},
                                     contentOf(cell, chips[column]));
        }
        all += Markup::element("tr", {}, cells) + Markup::text("\n");
    }
    return Markup::element("tbody", {}, all);
}

Markup markupOf(const doc::Table& table)
{
    Markup titles;
    for (const doc::Column& column : table.columns) {
        const std::string classes =
            classesOf({column.kind == Kind::Figures ? "figures" : "", column.candidate ? wrapOf(column.title) : ""});
        titles += Markup::element("th", {{"scope", "col"}, {"class", classes}},
                                  markerOf(column.candidate) + Markup::text(column.title));
    }
    Markup content = Markup::element("thead", {}, Markup::element("tr", {}, titles));
    const std::vector<bool> chips = chipsIn(table);
    for (auto first = table.rows.begin(); first != table.rows.end();) {
        const auto end = std::find_if(first + 1, table.rows.end(), std::mem_fn(&doc::Row::startsGroup));
        content += groupOf({first, end}, table, chips);
        first = end;
    }
    return Markup::element("figure", {{"class", "table"}},
                           Markup::words("figcaption", "", table.title) +
                               Markup::element("div", {{"class", "scrolls"}},
                                               Markup::element("table", {{"aria-label", table.title}}, content)) +
                               Markup::words("p", "note", table.caption));
}

Markup markupOf(const doc::Tiles& tiles)
{
    Markup all;
    for (const doc::Tiles::Tile& tile : tiles.tiles) {
        Markup content = Markup::element("dt", {}, markerOf(tile.candidate) + Markup::text(tile.label)) +
                         Markup::element("dd", {{"class", "large"}}, contentOf(tile.figure, false));
        for (const std::string& line : tile.lines) {
            content += Markup::words("dd", "", line);
        }
        all += Markup::element("div", {}, content);
    }
    return Markup::element("dl", {{"class", "tiles"}}, all);
}

Markup markupOf(const doc::Signatures& signatures)
{
    Markup all;
    for (const std::string& label : signatures.labels) {
        Markup content;
        for (int line = 0; line < signatures.blankLines; ++line) {
            content += Markup::element("div", {{"class", "blank"}}, {});
        }
        content += Markup::words("p", "", label);
        content +=
            Markup::ours(R"(<div class="fields"><span>Name</span><span>Date</span><span>Signature</span></div>)");
        all += Markup::element("div", {{"class", "signature"}}, content);
    }
    return all;
}

/// For the page's script: a paragraph for each, of its box and then its text.
std::string spotsOf(const DrawnPicture& drawn)
{
    std::vector<std::string> spots;
    spots.reserve(drawn.spots.size());
    for (const auto& [box, text] : drawn.spots) {
        spots.push_back(fmt::format("{:.1f} {:.1f} {:.1f} {:.1f}\n{}", box.x(), box.y(), box.width(), box.height(),
                                    text.toStdString()));
    }
    return join(spots, "\n\n");
}

Markup figureOf(const doc::Picture& picture, const DrawnPictures& pictures)
{
    Markup content = Markup::words("figcaption", "", picture.title);
    if (const auto found = pictures.find(&picture); found != pictures.end()) {
        const DrawnPicture& drawn = found->second;
        const Markup plot = Markup::element("div",
                                            {{"class", "plot"},
                                             {"role", "img"},
                                             {"aria-label", picture.title},
                                             {"tabindex", drawn.spots.empty() ? "" : "0"},
                                             {"data-spots", spotsOf(drawn)}},
                                            Markup::ours(drawn.svg));
        content += Markup::element("div", {{"class", "scrolls"}}, plot);
    }
    return Markup::element("figure", {{"class", picture.half ? "picture half" : "picture"}},
                           content + Markup::words("p", "note", picture.caption));
}

} // namespace

Markup markupOf(const doc::Blocks& blocks, const DrawnPictures& pictures)
{
    const auto one = [&]<typename Block>(const Block& block) {
        if constexpr (std::is_same_v<Block, doc::Picture>) {
            return figureOf(block, pictures);
        } else {
            return markupOf(block);
        }
    };
    Markup all;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        Markup block = std::visit(one, blocks[at]);
        if (isHalf(blocks[at])) {
            if (at + 1 < blocks.size() && isHalf(blocks[at + 1])) {
                block += std::visit(one, blocks[++at]);
            }
            block = Markup::element("div", {{"class", "pair"}}, block);
        }
        all += block + Markup::text("\n");
    }
    return all;
}

} // namespace fg::html
