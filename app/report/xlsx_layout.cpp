#include "app/report/xlsx_layout.h"

#include "app/report/xlsx_text.h"
#include "core/measure/text.h"
#include "core/record/document_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace fg::xlsx {
namespace {

using Kind = doc::Column::Kind;

constexpr double widestWords = 42;
constexpr double leastSheetWidth = 100;
constexpr double padding = 2.5;
/// Excel's limit.
constexpr double tallestRow = 409;

bool isFigures(const doc::Table& table, std::size_t column)
{
    return table.columns[column].kind == Kind::Figures;
}

/// A number that does not fit shows as ####, so it gets all that it needs, and one that is live has room to grow.
double widthNeeded(const doc::Cell& cell, Kind kind)
{
    const double note = std::min(0.9 * widthOf(cell.note), kind == Kind::Figures ? 22 : widestWords);
    double width = std::min(widthOf(cell.text), kind == Kind::Figures ? 26 : widestWords);
    if (cell.number) {
        const double digits = widthOf(fmt::format("{:.0f}", cell.number->value)) * 4 / 3;
        width = std::min(digits + cell.number->decimals + std::min(widthOf(cell.number->unit), 48.0) + 4, 90.0);
    }
    return std::max({width, note, cell.formula.empty() ? 0 : 16.0});
}

double widthNeeded(const doc::Table& table, std::size_t column)
{
    double width = std::clamp(1.1 * widthOf(table.columns[column].title), 6.0, 20.0);
    for (const doc::Row& row : table.rows) {
        if (column < row.cells.size()) {
            width = std::max(width, widthNeeded(row.cells[column], table.columns[column].kind));
        }
    }
    return width + padding;
}

doc::Table tableOf(const doc::Tiles& tiles)
{
    doc::Table table{.columns = {{}, {"", Kind::Figures}, {}}};
    for (const doc::Tiles::Tile& tile : tiles.tiles) {
        doc::Cell figure = tile.figure;
        figure.strong = true;
        table.rows.push_back({{{.text = tile.label, .strong = true},
                               std::move(figure),
                               {.text = join(tile.lines, " · "), .tone = doc::Tone::Muted}}});
    }
    return table;
}

/// The tables of a sheet share its columns. Words in a table's last column run on to the sheet's edge instead.
std::vector<double> widthsFor(const doc::Blocks& blocks)
{
    std::vector<doc::Table> tables;
    for (const doc::Block& block : blocks) {
        if (const auto* table = std::get_if<doc::Table>(&block); table != nullptr && !table->columns.empty()) {
            tables.push_back(*table);
        } else if (const auto* tiles = std::get_if<doc::Tiles>(&block)) {
            tables.push_back(tableOf(*tiles));
        }
    }
    std::vector<double> widths;
    for (const doc::Table& table : tables) {
        const std::size_t count = table.columns.size() - (isFigures(table, table.columns.size() - 1) ? 0 : 1);
        widths.resize(std::max(widths.size(), count));
        for (std::size_t column = 0; column < count; ++column) {
            widths[column] = std::max(widths[column], widthNeeded(table, column));
        }
    }
    double rest = leastSheetWidth - std::accumulate(widths.begin(), widths.end(), 0.0);
    for (const doc::Table& table : tables) {
        if (const std::size_t last = table.columns.size() - 1; !isFigures(table, last)) {
            const double has = std::accumulate(widths.begin() + static_cast<std::ptrdiff_t>(last), widths.end(), 0.0);
            rest = std::max(rest, widthNeeded(table, last) - has);
        }
    }
    if (rest > 0) {
        widths.push_back(std::max(rest, 2.0));
    }
    return widths;
}

/// A filter needs one row to a record, so notes get columns of their own.
doc::Table withNotesBeside(const doc::Table& table)
{
    doc::Table flat{table.title, {}, std::vector<doc::Row>(table.rows.size()), table.caption};
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const bool noted =
            std::ranges::any_of(table.rows, [&](const doc::Row& row) { return !cellOf(row, column).note.empty(); });
        flat.columns.push_back(table.columns[column]);
        if (noted) {
            flat.columns.push_back({table.columns[column].title + ": note"});
        }
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            doc::Cell cell = cellOf(table.rows[row], column);
            const doc::Cell note{.text = std::exchange(cell.note, ""), .tone = doc::Tone::Muted};
            flat.rows[row].cells.push_back(std::move(cell));
            if (noted) {
                flat.rows[row].cells.push_back(note);
            }
        }
    }
    return flat;
}

class Placer {
public:
    explicit Placer(Sheet& sheet) : sheet_(sheet) {}

    /// Across the sheet. A row cannot be as tall as a long text, so that takes several.
    void line(std::string_view text, Role role, doc::Tone tone = doc::Tone::Plain)
    {
        constexpr std::size_t mostInRow = 1200;
        for (std::string_view rest : text.empty() ? std::vector<std::string_view>() : split(text, '\n')) {
            do {
                std::size_t end = rest.size() > mostInRow ? rest.rfind(' ', mostInRow) : rest.size();
                end = end == 0 ? rest.size() : std::min(end, rest.size());
                put({.lastColumn = edge(),
                     .cell = {.text = std::string(rest.substr(0, end)), .tone = tone},
                     .role = role});
                ++sheet_.rows;
                rest.remove_prefix(std::min(end + 1, rest.size()));
            } while (!rest.empty());
        }
    }

    void gap(double points = 9) { sheet_.heights[sheet_.rows++] = points; }

    void operator()(const doc::Heading& heading)
    {
        gap(6);
        line(heading.text, Role::Heading);
    }

    void operator()(const doc::Text& text)
    {
        constexpr std::array roles{Role::Body, Role::Lead, Role::Note, Role::Quotation, Role::Code};
        const bool boxed = text.tone != doc::Tone::Plain && text.tone != doc::Tone::Muted;
        line(text.text, boxed ? Role::Box : roles.at(static_cast<std::size_t>(text.style)), text.tone);
    }

    void operator()(const doc::List& list)
    {
        for (std::size_t item = 0; item < list.items.size(); ++item) {
            line((list.numbered ? fmt::format("{}. ", item + 1) : "• ") + list.items[item], Role::Body);
        }
    }

    void operator()(const doc::Table& table)
    {
        line(table.title, Role::TableTitle);
        grid(table);
        line(table.caption, Role::Note);
    }

    void operator()(const doc::Tiles& tiles) { grid(tableOf(tiles)); }

    void operator()(const doc::Picture& picture)
    {
        line(fmt::format("Figure in the PDF and HTML reports: {}. {}", picture.title, picture.caption), Role::Note);
    }

    void operator()(const doc::Signatures& signatures)
    {
        for (const std::string& label : signatures.labels) {
            line(label, Role::TableTitle);
            gap(std::min(18.0 * (signatures.blankLines + 2), tallestRow));
            put({.lastColumn = edge(), .cell = {"Name, date and signature"}, .role = Role::Note, .ruleAbove = true});
            ++sheet_.rows;
            gap();
        }
    }

    void grid(const doc::Table& table)
    {
        if (std::ranges::any_of(table.columns, [](const doc::Column& column) { return !column.title.empty(); })) {
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                put(inColumn(table, column, {table.columns[column].title}, Role::ColumnTitle));
            }
            ++sheet_.rows;
        }
        for (const doc::Row& row : table.rows) {
            const std::size_t count = std::min(row.cells.size(), table.columns.size());
            const bool noted = std::ranges::any_of(row.cells, [](const doc::Cell& cell) { return !cell.note.empty(); });
            for (std::size_t column = 0; column < count; ++column) {
                Placed placed = inColumn(table, column, row.cells[column],
                                         table.columns[column].kind == Kind::Code ? Role::Code : Role::Body);
                placed.ruleAbove = row.startsGroup;
                placed.ruleBelow = !noted;
                put(std::move(placed));
            }
            ++sheet_.rows;
            for (std::size_t column = 0; noted && column < count; ++column) {
                Placed placed = inColumn(table, column, {row.cells[column].note}, Role::Note);
                placed.ruleBelow = true;
                put(std::move(placed));
            }
            sheet_.rows += noted ? 1 : 0;
        }
    }

private:
    [[nodiscard]] std::uint16_t edge() const { return static_cast<std::uint16_t>(sheet_.widths.size() - 1); }

    [[nodiscard]] Placed inColumn(const doc::Table& table, std::size_t column, doc::Cell cell, Role role) const
    {
        const auto first = static_cast<std::uint16_t>(column);
        const bool runsOn = column + 1 == table.columns.size() && !isFigures(table, column);
        return {0, first, runsOn ? edge() : first, std::move(cell), role, isFigures(table, column)};
    }

    /// Spreadsheets do not fit a row to merged cells, so each row's height is worked out here.
    void put(Placed placed)
    {
        const double points = pointsOf(placed.role);
        const bool wide = placed.cell.strong || isBold(placed.role) || placed.role == Role::Code;
        const double room =
            std::accumulate(sheet_.widths.begin() + placed.column, sheet_.widths.begin() + placed.lastColumn + 1, -1.5);
        const double letters = std::max(room, 1.0) * 11 / points / (wide ? 1.08 : 1);
        const int lines = placed.cell.number ? 1 : linesOf(placed.cell.text, letters);
        double& height = sheet_.heights[sheet_.rows];
        height = std::min(std::max(height, (lines * points * 1.3) + 4), tallestRow);
        placed.row = sheet_.rows;
        sheet_.cells.push_back(std::move(placed));
    }

    Sheet& sheet_;
};

std::string dotted(std::vector<std::string> parts)
{
    std::erase(parts, "");
    return join(parts, " · ");
}

bool hasInputs(const doc::Blocks& blocks)
{
    return std::ranges::any_of(blocks, [&](const doc::Block& block) {
        const auto* table = std::get_if<doc::Table>(&block);
        return table != nullptr && std::ranges::any_of(table->rows, [&](const doc::Row& row) {
                   return std::ranges::any_of(row.cells, isInput);
               });
    });
}

Sheet sectionSheet(const doc::Document& document, const doc::Section& section, bool first)
{
    const std::string title(trim(section.number + " " + section.title));
    Sheet sheet{title, widthsFor(section.blocks)};
    Placer placer(sheet);
    placer.line(first ? document.title : title, Role::Title);
    placer.line(first ? dotted({document.subtitle, document.author, document.date}) : document.title, Role::Note);
    placer.line(dotted(document.marks), Role::Marks);
    placer.gap();
    placer.line(first ? title : "", Role::Heading);
    if (hasInputs(section.blocks)) {
        placer.line(
            "Blue on yellow is an input. Type a number in its unit (80 for 80%), and the figures that are worked "
            "out from it follow. Sentences, notes, ranks and the values at which the ranking flips stay as they "
            "were printed.",
            Role::Note);
        placer.gap();
    }
    for (const doc::Block& block : section.blocks) {
        std::visit(placer, block);
        placer.gap();
    }
    return sheet;
}

Sheet dataSheet(const doc::Document& document, const doc::Table& data)
{
    const doc::Table table = withNotesBeside(data);
    Sheet sheet{table.title};
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        // The filter's button takes some of the heading's room.
        sheet.widths.push_back(widthNeeded(table, column) + 2);
    }
    // Not merged, or the title would be cut where the first column is frozen.
    for (const auto& [text, role] :
         {std::pair(table.title, Role::Heading), std::pair(dotted(document.marks), Role::Marks)}) {
        sheet.cells.push_back({.row = sheet.rows++, .cell = {text}, .role = role});
    }
    sheet.headingRow = sheet.rows;
    Placer placer(sheet);
    placer.grid(table);
    sheet.lastDataRow = std::max(sheet.rows - 1, *sheet.headingRow);
    placer.gap();
    placer.line(table.caption, Role::Note);
    return sheet;
}

doc::Section digestSection(const doc::Document& document)
{
    return {.title = "Digests",
            .blocks = {doc::Text{"Each run's UUID and digest. `feedgauge verify` checks an evaluation against them."},
                       doc::Text{join(document.digests, "\n"), doc::Text::Style::Code}}};
}

} // namespace

double pointsOf(Role role)
{
    switch (role) {
    case Role::Title:
        return 18;
    case Role::Heading:
        return 14;
    case Role::Lead:
        return 12;
    case Role::Note:
    case Role::Code:
        return 9;
    default:
        return 11;
    }
}

bool isBold(Role role)
{
    constexpr std::array bold{Role::Title, Role::Marks, Role::Heading, Role::TableTitle, Role::Lead, Role::ColumnTitle};
    return std::ranges::find(bold, role) != bold.end();
}

std::vector<Sheet> sheetsOf(const doc::Document& document)
{
    std::vector<Sheet> sheets;
    sheets.reserve(document.sections.size() + document.data.size() + 2);
    for (const doc::Section& section : document.sections) {
        sheets.push_back(sectionSheet(document, section, sheets.empty()));
    }
    if (sheets.empty()) {
        sheets.push_back(sectionSheet(document, {.title = "Report"}, true));
    }
    for (const doc::Table& table : document.data) {
        if (!table.columns.empty()) {
            sheets.push_back(dataSheet(document, table));
        }
    }
    if (!document.digests.empty() && std::ranges::count(document.sections, "digests", &doc::Section::name) == 0) {
        sheets.push_back(sectionSheet(document, digestSection(document), false));
    }
    std::vector<std::string> names;
    names.reserve(sheets.size());
    for (Sheet& sheet : sheets) {
        sheet.name = sheetName(sheet.name, names);
        names.push_back(sheet.name);
    }
    return sheets;
}

} // namespace fg::xlsx
