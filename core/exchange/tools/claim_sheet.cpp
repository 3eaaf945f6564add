#include "core/exchange/tools/claim_sheet.h"

#include "core/exchange/tools/claim_layout.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace fg::tools {
namespace {

std::string cellOf(const CsvRow& row, std::size_t column)
{
    return column < row.cells.size() ? row.cells[column] : "";
}

/// The rows of the table under `top`, whose headings are set.
SheetRows bodyOf(const SourceFile& file, const SheetRows& rows, std::size_t top, Headings& headings)
{
    const CsvRow& header = rows[top];
    headings = headingsOf(header);
    SheetRows body;
    for (const CsvRow& row : std::span(rows).subspan(top + 1)) {
        const std::size_t width = headings.size();
        if (row.cells.size() < width && &row == &rows.back() && !file.text.ends_with('\n') &&
            (body.empty() || body.back().cells.size() == width) && (filledIn(row) > 1 || row.cells[0].size() < 20)) {
            refuseCutOff(file, "in its last row");
        }
        if (filledIn(row) < 2 || row.cells == header.cells || row.cells[0].starts_with("# ")) {
            continue;
        }
        if (row.cells.size() > width &&
            !std::all_of(row.cells.begin() + width, row.cells.end(), std::mem_fn(&std::string::empty))) {
            file.refuse(row.line, fmt::format("this row has {} under the {} of line {}, so which is which is unclear. "
                                              "Put quotes around a cell that has the separator in it.",
                                              plural(row.cells.size(), "cell"), plural(width, "heading"), header.line));
        }
        if (&row == &rows[top + 1] && row.cells[0].empty() &&
            join(row.cells, "").find_first_of("0123456789") == std::string::npos) {
            // A row of units.
            for (std::size_t column = 0; column < width; ++column) {
                headings[column] = ClaimHeading(header.cells[column] + " " + cellOf(row, column));
            }
        } else {
            body.push_back(row);
        }
    }
    return body;
}

/// A figure's unit may stand in the next column.
ClaimHeading headingOfCell(const CsvRow& row, const Headings& headings, std::size_t column)
{
    const ClaimHeading& own = headings[column];
    if (!own.isFigure() || !own.unit.empty() || column + 1 == headings.size() || headings[column + 1].key != "unit") {
        return own;
    }
    const ClaimHeading withUnit(own.text + " " + cellOf(row, column + 1));
    return withUnit.key == own.key ? withUnit : own;
}

ClaimRecord recordOf(const CsvRow& row, const Headings& headings, std::string_view withoutKeys)
{
    ClaimRecord record;
    for (std::size_t column = 0; column < std::min(headings.size(), row.cells.size()); ++column) {
        if (!row.cells[column].empty() &&
            (headings[column].key.empty() || !isAmong(headings[column].key, withoutKeys))) {
            record.push_back({headingOfCell(row, headings, column), row.cells[column], row.line});
        }
    }
    return record;
}

/// Rows are of one test if they share its name and conditions. Without names, only a list with conditions is.
std::vector<ClaimRecord> recordsOfFigures(const SheetRows& body, const Headings& headings)
{
    const bool hasMetric = columnOf(headings, "metric") < headings.size();
    const bool hasNames = hasMetric && columnOf(headings, "name") < headings.size();
    const std::string_view labelKey = hasMetric ? "metric" : "name";
    const auto cellFor = [&](const CsvRow& row) {
        const std::string value = cellOf(row, columnOf(headings, "value"));
        const std::string unit = cellOf(row, columnOf(headings, "unit"));
        return ClaimCell{headingBeside(cellOf(row, columnOf(headings, labelKey)), unit, value), value, row.line};
    };
    const bool isList =
        std::ranges::any_of(body, [&](const CsvRow& row) { return cellFor(row).heading.isCondition(); });
    std::vector<ClaimRecord> records;
    std::map<std::string, std::size_t> byTest;
    for (const CsvRow& row : body) {
        ClaimRecord rest = recordOf(row, headings, fmt::format("value,unit,{}", labelKey));
        std::string test = hasNames || isList ? "" : std::to_string(row.line);
        for (const ClaimCell& cell : rest) {
            const bool tells = cell.heading.isCondition() || isAmong(cell.heading.key, "name,product");
            test += tells ? cell.heading.key + cell.text + '\n' : "";
        }
        if (!hasNames && !isList) {
            rest.push_back({ClaimHeading("name"), cellOf(row, columnOf(headings, labelKey)), row.line});
        }
        const std::size_t at = byTest.emplace(test, records.size()).first->second;
        records.resize(std::max(records.size(), at + 1));
        rest.push_back(cellFor(row));
        std::ranges::copy_if(rest, std::back_inserter(records[at]),
                             [](const ClaimCell& cell) { return !cell.text.empty(); });
    }
    return records;
}

std::vector<ClaimRecord> recordsOfColumns(const SourceFile& file, SheetRows rows)
{
    std::erase_if(rows, [](const CsvRow& row) { return filledIn(row) < 2; });
    const CsvRow& first = rows.at(0);
    const ClaimHeading corner(first.cells[0]);
    const bool hasNames = !corner.isFigure() && !corner.isCondition() && std::ranges::none_of(first.cells, isAmount);
    const std::size_t units = hasNames ? columnOf(headingsOf(first), "unit") : first.cells.size();
    std::vector<ClaimRecord> records(std::min(first.cells.size(), mostColumns));
    for (const CsvRow& row : rows) {
        for (std::size_t column = 1; column < row.cells.size(); ++column) {
            const std::string& cell = row.cells[column];
            // With no names above them, "1,200" in two cells could pass for two tests.
            if (!cell.empty() && column >= (hasNames ? records.size() : 2)) {
                file.refuse(row.line, "this row has more cells than the first names tests. Put quotes around a cell "
                                      "that has the separator in it, or name each column in a first row.");
            }
            if (!cell.empty() && column != units) {
                records[column].push_back({hasNames && &row == &first
                                               ? ClaimHeading("name")
                                               : headingBeside(row.cells[0], cellOf(row, units), cell),
                                           cell, row.line});
            }
        }
    }
    std::erase_if(records, std::mem_fn(&ClaimRecord::empty));
    return records;
}

} // namespace

std::vector<ClaimRecord> readClaimRecords(const SourceFile& file)
{
    const std::optional<SheetLayout> layout = layoutOf(file);
    if (!layout) {
        file.refuse(0, "no row has headings such as IOPS, throughput or latency. Add one above the figures.");
    }
    const SheetRows rows = rowsOf(file.text, layout->separator, mostTermsPerTable + 1);
    if (rows.size() > mostTermsPerTable) {
        file.refuse(rows.back().line,
                    fmt::format("a sheet of claims may have {} rows. Keep those that matter.", mostTermsPerTable));
    }
    if (rows.back().endsInQuotes) {
        file.refuse(rows.back().line, "a quote that opens in this row never closes, or the file is cut off. Close it.");
    }
    if (layout->form == SheetForm::ColumnPerTest) {
        return recordsOfColumns(file, rows);
    }
    Headings headings;
    const SheetRows body = bodyOf(file, rows, layout->top, headings);
    if (layout->form == SheetForm::RowPerFigure) {
        return recordsOfFigures(body, headings);
    }
    std::vector<ClaimRecord> records(body.size());
    std::ranges::transform(body, records.begin(), [&](const CsvRow& row) { return recordOf(row, headings, ""); });
    return records;
}

} // namespace fg::tools
