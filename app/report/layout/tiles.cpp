#include "app/report/layout/blocks.h"
#include "app/report/layout/text.h"

#include <array>

namespace fg::layout {
namespace {

constexpr std::size_t mostInARow = 4;
constexpr double gutter = 9;
constexpr double inset = 10;

Phrase figureOf(const doc::Tiles::Tile& tile, const Style& look)
{
    const doc::Cell& cell = tile.figure;
    return {cell.text, cell.tone == doc::Tone::Plain ? look : look.in(paintOf(cell.tone).ink), false, cell.candidate,
            cell.tone};
}

/// One size for all, at which the longest figure has one line if that leaves it large.
Style figureStyle(const doc::Tiles& tiles, double width, double scale)
{
    Style look = style::tileFigure.times(scale);
    for (const doc::Tiles::Tile& tile : tiles.tiles) {
        while (look.size > style::heading.size && extentOf(figureOf(tile, look)).most > width) {
            look = look.times(0.95);
        }
    }
    return look;
}

/// Its label, its figure, and the rest. Each starts at one height in all tiles of a row.
std::array<Box, 3> bandsOf(const doc::Tiles::Tile& tile, const Style& figure, double width, double scale)
{
    Box rest = set({tile.figure.note, style::note.times(scale)}, width);
    for (const std::string& line : tile.lines) {
        rest.stack(set({line, style::cell.times(scale)}, width), 2.5 * scale);
    }
    return {set({tile.label, style::label.times(scale), false, tile.candidate}, width),
            set(figureOf(tile, figure), width), rest};
}

Box rowOf(std::span<const doc::Tiles::Tile> tiles, const Style& figure, double width, double scale)
{
    const auto leftOf = [&](std::size_t index) { return static_cast<double>(index) * (width + gutter); };
    std::array<double, 3> heights{};
    std::vector<std::array<Box, 3>> bands;
    bands.reserve(tiles.size());
    for (const doc::Tiles::Tile& tile : tiles) {
        bands.push_back(bandsOf(tile, figure, width - (2 * inset), scale));
        for (std::size_t band = 0; band < heights.size(); ++band) {
            heights.at(band) = std::max(heights.at(band), bands.back().at(band).height);
        }
    }
    Box row;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        double y = 9 * scale;
        for (std::size_t band = 0; band < heights.size(); ++band) {
            row.place(bands[index].at(band), leftOf(index) + inset, y);
            y += heights.at(band) + (2 * scale);
        }
    }
    row.height += 8 * scale;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        row.fill({leftOf(index), 0, width, row.height}, colour::tint);
        row.fill({leftOf(index), 0, width, 2 * hairline}, colour::accent);
    }
    return row;
}

} // namespace

void add(Flow& flow, const doc::Tiles& tiles)
{
    const std::span all(tiles.tiles);
    if (all.empty()) {
        return;
    }
    const std::size_t rows = (all.size() + mostInARow - 1) / mostInARow;
    const std::size_t across = (all.size() + rows - 1) / rows;
    const double width = ((flow.width() + gutter) / static_cast<double>(across)) - gutter;
    const Style figure = figureStyle(tiles, width - (2 * inset), flow.scale());
    for (std::size_t first = 0; first < all.size(); first += across) {
        flow.space(gutter);
        flow.keep(first > 0 ? cost::inGroup : 0);
        flow.add(rowOf(all.subspan(first, std::min(across, all.size() - first)), figure, width, flow.scale()));
    }
    flow.space(13);
}

} // namespace fg::layout
