#include "app/cli/blocks_text.h"

#include "app/cli/table.h"
#include "core/measure/text.h"

#include <algorithm>
#include <numeric>

namespace fg {
namespace {

constexpr std::size_t lineWidth = 120;
/// Words are hard to read in a narrower column, so a table of many columns runs over instead.
constexpr std::size_t narrowestColumn = 18;

using Lines = std::vector<std::string>;

/// What people typed must not drive the terminal.
std::string safe(std::string_view text)
{
    return printable(replaceAll(replaceAll(text, "\r\n", "\n"), "\t", " "), text.size() + 2);
}

/// At spaces and line feeds. A longer word stays whole.
Lines wrap(std::string_view text, std::size_t width)
{
    Lines lines;
    const std::string shown = safe(text);
    for (const std::string_view paragraph : split(shown, '\n')) {
        lines.emplace_back();
        for (const std::string_view word : split(paragraph, ' ')) {
            if (lines.back().empty()) {
                lines.back() = word;
            } else if (displayWidth(lines.back()) + 1 + displayWidth(word) > width) {
                lines.emplace_back(word);
            } else {
                lines.back().append(" ").append(word);
            }
        }
    }
    return lines;
}

/// `first` stands before the first line, and as many spaces before the others.
std::string hanging(const std::string& first, std::string_view text)
{
    return first + join(wrap(text, lineWidth - first.size()), "\n" + std::string(first.size(), ' ')) + '\n';
}

std::string lineIfAny(const std::string& text)
{
    return text.empty() ? "" : hanging("", text);
}

Lines linesOf(const doc::Cell& cell, std::size_t width)
{
    return wrap(cell.note.empty() ? cell.text : cell.text + '\n' + cell.note, width);
}

std::vector<std::size_t> widthsOf(const doc::Table& table)
{
    std::vector<std::size_t> widths;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        std::size_t width = displayWidth(table.columns[column].title);
        for (const doc::Row& row : table.rows) {
            for (const std::string& line : linesOf(row.cells.at(column), lineWidth)) {
                width = std::max(width, displayWidth(line));
            }
        }
        widths.push_back(width);
    }
    while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > lineWidth + 2 &&
           std::ranges::max(widths) > narrowestColumn) {
        --*std::ranges::max_element(widths);
    }
    return widths;
}

void addRow(Table& text, const doc::Row& row, std::span<const std::size_t> widths)
{
    std::vector<Lines> rows;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        Lines lines = linesOf(row.cells.at(column), widths[column]);
        rows.resize(std::max(rows.size(), lines.size()), Lines(widths.size()));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            rows[line][column] = std::move(lines[line]);
        }
    }
    for (Lines& each : rows) {
        text.add(std::move(each));
    }
}

std::string textOf(const doc::Table& table)
{
    Lines headings;
    for (const doc::Column& column : table.columns) {
        std::string title = replaceAll(safe(column.title), "\n", " ");
        if (column.kind == doc::Column::Kind::Figures) {
            title.insert(0, ">");
        } else if (title.starts_with('>')) {
            title.insert(0, " ");
        }
        headings.push_back(std::move(title));
    }
    Table text(std::move(headings));
    const std::vector<std::size_t> widths = widthsOf(table);
    for (const doc::Row& row : table.rows) {
        if (row.startsGroup && &row != table.rows.data()) {
            text.add({});
        }
        addRow(text, row, widths);
    }
    return lineIfAny(table.title) + (table.rows.empty() ? "" : text.text()) + lineIfAny(table.caption);
}

std::string textOf(const doc::Heading& heading)
{
    const std::string text = safe(heading.text);
    return text + '\n' + std::string(std::min(displayWidth(text), lineWidth), '-') + '\n';
}

std::string textOf(const doc::Text& text)
{
    if (text.style == doc::Text::Style::Code) {
        return safe(text.text) + (text.text.ends_with('\n') ? "" : "\n");
    }
    return hanging(text.style == doc::Text::Style::Quotation ? "    " : "", text.text);
}

std::string textOf(const doc::List& list)
{
    std::string text;
    for (std::size_t item = 0; item < list.items.size(); ++item) {
        text += hanging(list.numbered ? std::to_string(item + 1) + ". " : "- ", list.items[item]);
    }
    return text;
}

std::string textOf(const doc::Tiles& tiles)
{
    doc::Table table{.columns = {{}, {.kind = doc::Column::Kind::Figures}, {}}};
    for (const doc::Tiles::Tile& tile : tiles.tiles) {
        table.rows.push_back({{{.text = tile.label}, tile.figure, {.text = join(tile.lines, "\n")}}});
    }
    // Less the line of headings, which is empty.
    const std::string text = textOf(table);
    return text.substr(text.find('\n') + 1);
}

std::string textOf(const doc::Picture& picture)
{
    return lineIfAny(picture.title) + lineIfAny(picture.caption);
}

std::string textOf(const doc::Signatures& signatures)
{
    std::string text;
    for (const std::string& label : signatures.labels) {
        text += hanging("", label + ": ______________________________");
    }
    return text;
}

} // namespace

std::string blocksText(const doc::Blocks& blocks)
{
    std::string text;
    for (const doc::Block& block : blocks) {
        text += std::visit([](const auto& each) { return textOf(each); }, block) + '\n';
    }
    return text;
}

} // namespace fg
