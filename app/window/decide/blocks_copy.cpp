#include "app/window/decide/blocks_copy.h"

#include "app/window/parts/text.h"
#include "core/record/document_parts.h"
#include "plots/spreadsheet.h"

#include <algorithm>

namespace fg {
namespace {

QString lineOf(const QStringList& cells)
{
    return std::ranges::all_of(cells, &QString::isEmpty) ? QString() : Spreadsheet{.headings = cells}.text('\t');
}

QString textOf(const doc::Heading& heading)
{
    return lineOf({qtText(heading.text)});
}

QString textOf(const doc::Text& text)
{
    QString lines;
    for (const QString& line : qtText(text.text).split('\n')) {
        lines += lineOf({line});
    }
    return lines;
}

QString textOf(const doc::List& list)
{
    QString lines;
    for (const std::string& item : list.items) {
        lines += lineOf({qtText(item)});
    }
    return lines;
}

QString textOf(const doc::Table& table)
{
    return lineOf({qtText(table.title)}) + tabbedText(table) + lineOf({qtText(table.caption)});
}

QString textOf(const doc::Tiles& tiles)
{
    QString lines;
    for (const doc::Tiles::Tile& tile : tiles.tiles) {
        QStringList cells{qtText(tile.label), qtText(tile.figure.text), qtText(tile.figure.note)};
        std::ranges::transform(tile.lines, std::back_inserter(cells), qtText);
        lines += lineOf(cells);
    }
    return lines;
}

QString textOf(const doc::Picture& picture)
{
    return lineOf({qtText(picture.title)}) + lineOf({qtText(picture.caption)});
}

QString textOf(const doc::Signatures& /*signatures*/)
{
    return {};
}

} // namespace

QString tabbedText(const doc::Table& table)
{
    // Notes get a column of their own, so that a figure is alone in its cell.
    Spreadsheet sheet{.rows = std::vector<std::vector<Spreadsheet::Cell>>(table.rows.size())};
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const bool hasNotes =
            std::ranges::any_of(table.rows, [&](const auto& row) { return !cellOf(row, column).note.empty(); });
        sheet.headings << qtText(table.columns[column].title);
        if (hasNotes) {
            sheet.headings << "Note";
        }
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            const doc::Cell& cell = cellOf(table.rows[row], column);
            sheet.rows[row].emplace_back(qtText(cell.text));
            if (hasNotes) {
                sheet.rows[row].emplace_back(qtText(cell.note));
            }
        }
    }
    return sheet.text('\t');
}

QString tabbedText(const doc::Blocks& blocks)
{
    QStringList parts;
    for (const doc::Block& block : blocks) {
        parts << std::visit([](const auto& each) { return textOf(each); }, block);
    }
    parts.removeAll(QString());
    return parts.join('\n');
}

} // namespace fg
