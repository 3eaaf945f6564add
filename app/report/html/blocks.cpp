#include "app/report/html/blocks.h"

#include "app/report/svg.h"
#include "core/measure/text.h"
#include "plots/marker.h"
#include "plots/paper.h"

#include <QPainter>

#include <fmt/core.h>

#include <algorithm>
#include <array>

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

Markup contentOf(const doc::Cell& cell, bool mayBeChip)
{
    constexpr std::size_t longestChip = 24;
    const bool toned = cell.tone != doc::Tone::Plain && cell.tone != doc::Tone::Muted;
    const bool chip = mayBeChip && toned && cell.text.size() <= longestChip;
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

Markup rowOf(const doc::Row& row, const std::vector<doc::Column>& columns)
{
    Markup cells;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        const Kind kind = columns[place].kind;
        const Markup content = place < row.cells.size() ? contentOf(row.cells[place], kind == Kind::Words) : Markup();
        const bool names = place == 0 && !content.bytes().isEmpty();
        cells +=
            Markup::element(names ? "th" : "td", {{"scope", names ? "row" : ""}, {"class", classOf(kind)}}, content);
    }
    return Markup::element("tr", {}, cells) + Markup::text("\n");
}

Markup markupOf(const doc::Table& table)
{
    Markup titles;
    for (const doc::Column& column : table.columns) {
        titles += Markup::element("th", {{"scope", "col"}, {"class", column.kind == Kind::Figures ? "figures" : ""}},
                                  markerOf(column.candidate) + Markup::text(column.title));
    }
    Markup content = Markup::element("thead", {}, Markup::element("tr", {}, titles));
    for (auto row = table.rows.begin(); row != table.rows.end();) {
        Markup group;
        for (const auto end = std::find_if(row + 1, table.rows.end(), std::mem_fn(&doc::Row::startsGroup)); row != end;
             ++row) {
            group += rowOf(*row, table.columns);
        }
        content += Markup::element("tbody", {}, group);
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

bool isHalf(const doc::Block& block)
{
    const auto* picture = std::get_if<doc::Picture>(&block);
    return picture != nullptr && picture->half;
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
