#include "app/report/layout/columns.h"

#include "core/record/document_parts.h"

#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace fg::layout {
namespace {

using Kind = doc::Column::Kind;

constexpr double gutter = 11;

/// What a column asks for.
struct Need {
    std::size_t index = 0;
    Extent extent;
    /// Rows are lowest when widths go with the root of the length of the text.
    double weight = 1;
    /// Words that follow figures would otherwise seem to belong to them.
    bool standsOff = false;
};
using Needs = std::vector<Need>;

/// A way to make a table fit. The first that does is taken.
struct Attempt {
    double scale = 1;
    /// Longer words and longer code than these are broken.
    double longestWord = 0;
    double longestCode = 0;
};
constexpr std::array attempts{Attempt{1, 150, 300}, Attempt{0.93, 130, 300}, Attempt{0.86, 110, 300},
                              Attempt{0.93, 90, 140}, Attempt{0.86, 80, 85}};
constexpr Attempt whenSplit{0.93, 110, 140};

Need needOf(const Cells& cells, std::size_t column, const Attempt& attempt)
{
    // Prose in a narrower column than this has a word to a line.
    constexpr double narrowestProse = 66;
    const Kind kind = cells.table.columns[column].kind;
    Extent extent = extentOf(cells.title(column));
    double length = 0;
    for (const doc::Row& row : cells.table.rows) {
        const Extent text = extentOf(cells.text(row, column));
        const Extent note = extentOf(cells.note(row, column));
        const bool isFigure = kind == Kind::Figures && (cellOf(row, column).number || text.most < narrowestProse);
        extent.include(
            {isFigure ? text.most : std::max(text.least, std::min(text.most / 2, narrowestProse)), text.most});
        extent.include({std::max(note.least, std::min(note.most / 3, narrowestProse)), note.most});
        length += text.most + note.most;
    }
    extent.least = std::min(extent.least, kind == Kind::Code ? attempt.longestCode : attempt.longestWord);
    const double mean = length / static_cast<double>(std::max<std::size_t>(1, cells.table.rows.size()));
    return {column, extent, std::sqrt(1 + mean + (extent.most / 4)),
            column > 0 && kind != Kind::Figures && cells.table.columns[column - 1].kind == Kind::Figures};
}

Needs needsOf(const doc::Table& table, double scale, const Attempt& attempt)
{
    Needs needs;
    needs.reserve(table.columns.size());
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        needs.push_back(needOf({table, scale * attempt.scale}, column, attempt));
    }
    return needs;
}

double gapBefore(const Need& need)
{
    if (need.index == 0) {
        return 0;
    }
    return need.standsOff ? 1.4 * gutter : gutter;
}

double widthAt(const Need& need, double generosity)
{
    return std::clamp(generosity * need.weight, need.extent.least, need.extent.most);
}

double totalAt(const Needs& needs, double generosity)
{
    return std::accumulate(needs.begin(), needs.end(), 0.0, [&](double sum, const Need& need) {
        return sum + gapBefore(need) + widthAt(need, generosity);
    });
}

std::vector<PlacedColumn> place(const Needs& needs, double width)
{
    double generosity = 0;
    double step = width;
    for (int halving = 0; halving < 20; ++halving, step /= 2) {
        generosity += totalAt(needs, generosity + step) <= width ? step : 0;
    }
    const double spare = (width - totalAt(needs, generosity)) / static_cast<double>(needs.size());
    std::vector<PlacedColumn> placed;
    placed.reserve(needs.size());
    double x = 0;
    for (const Need& need : needs) {
        placed.push_back({need.index, x + gapBefore(need), widthAt(need, generosity) + spare});
        x = placed.back().x + placed.back().width;
    }
    return placed;
}

std::vector<Needs> split(const Needs& needs, double width)
{
    std::vector<Needs> parts{{needs.front()}};
    for (const Need& need : std::span(needs).subspan(1)) {
        if (parts.back().size() > 1 && totalAt(parts.back(), 0) + gapBefore(need) + need.extent.least > width) {
            parts.push_back({needs.front()});
        }
        parts.back().push_back(need);
    }
    return parts;
}

/// Into as few parts as will do, and those as even as can be.
std::vector<Needs> splitEvenly(const Needs& needs, double width)
{
    const std::size_t count = split(needs, width).size();
    double narrowest = width;
    while (narrowest > width / 2 && split(needs, narrowest - gutter).size() == count) {
        narrowest -= gutter;
    }
    return split(needs, narrowest);
}

} // namespace

Phrase Cells::title(std::size_t column) const
{
    const doc::Column& head = table.columns[column];
    return {head.title, style::columnTitle.times(scale), head.kind == Kind::Figures, head.candidate};
}

Phrase Cells::text(const doc::Row& row, std::size_t column) const
{
    const doc::Cell& cell = cellOf(row, column);
    const Kind kind = table.columns[column].kind;
    const Paint paint = paintOf(cell.tone);
    Style look = kind == Kind::Code ? style::cellCode : style::cell;
    if (kind != Kind::Code && (cell.strong || paint.hasSign)) {
        look.face = cell.strong ? Style::Face::Strong : Style::Face::Medium;
    }
    return {cell.text, look.in(paint.ink).times(scale), kind == Kind::Figures, cell.candidate, cell.tone};
}

Phrase Cells::note(const doc::Row& row, std::size_t column) const
{
    return {cellOf(row, column).note, style::cellNote.times(scale), table.columns[column].kind == Kind::Figures};
}

ColumnPlan planColumns(const doc::Table& table, double width, double scale)
{
    for (const Attempt& attempt : attempts) {
        if (const Needs needs = needsOf(table, scale, attempt); totalAt(needs, 0) <= width) {
            return {scale * attempt.scale, {place(needs, width)}};
        }
    }
    ColumnPlan plan{scale * whenSplit.scale, {}};
    for (const Needs& part : splitEvenly(needsOf(table, scale, whenSplit), width)) {
        plan.parts.push_back(place(part, width));
    }
    return plan;
}

} // namespace fg::layout
