#include "core/exchange/tools/claim_sheet.h"

#include "core/exchange/tools/reading.h"
#include "core/measure/csv_rows.h"
#include "core/measure/text.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace fg::tools {
namespace {

constexpr std::size_t mostRowsAbove = 30;
constexpr std::size_t mostColumns = 200;
constexpr std::string_view digits = "0123456789";

using SheetRows = std::vector<CsvRow>;
using Headings = std::vector<ClaimHeading>;

std::size_t filledIn(const CsvRow& row)
{
    return row.cells.size() - std::ranges::count(row.cells, "");
}

std::string cellOf(const CsvRow& row, std::size_t column)
{
    return column < row.cells.size() ? row.cells[column] : "";
}

/// "40", "1.2M" or "up to 40 GB/s", but not "4K random reads" or "p99".
bool isAmount(std::string_view cell)
{
    const std::size_t first = cell.find_first_of(digits);
    return first != std::string_view::npos &&
           (first == 0 || isAmong(lowerCase(trim(cell.substr(0, first))), "up to,<,>,~,≥,≤,approx.,ca.")) &&
           wordsOf(cell.substr(cell.find_last_of(digits) + 1)).size() < 2;
}

/// Of "40 GB/s".
std::string unitIn(std::string_view cell)
{
    return std::string(cell.substr(cell.find_last_of(digits) + 1));
}

/// Those that are not blank, and at most so many.
SheetRows rowsOf(std::string_view text, char separator, std::size_t most)
{
    SheetRows all;
    CsvRows rows(text, separator);
    for (std::optional<CsvRow> row = rows.next(); row && all.size() < most; row = rows.next()) {
        if (filledIn(*row) > 0) {
            all.push_back(std::move(*row));
        }
    }
    return all;
}

std::size_t columnOf(const Headings& headings, std::string_view key)
{
    return std::ranges::find(headings, key, &ClaimHeading::key) - headings.begin();
}

enum class SheetForm : std::uint8_t { RowPerTest, RowPerFigure, ColumnPerTest };

struct SheetLayout {
    SheetForm form = SheetForm::RowPerTest;
    char separator = ',';
    /// The headings' place among the rows.
    std::size_t top = 0;
    /// How many headings mean something.
    std::size_t known = 0;
};

Headings headingsOf(const CsvRow& row)
{
    return {row.cells.begin(), row.cells.end()};
}

/// Tools' own tables have figures too: elbencho's, IOR's, MLPerf's and ours.
bool isOfATool(const CsvRow& row)
{
    return std::ranges::any_of(row.cells, [](const std::string& cell) {
        return isAmong(lowerCase(cell), "fingerprint,uuid,repeat,tick,rank,path type,runtimems") || has(cell, "train_");
    });
}

/// Whether a row below has an amount under a figure's heading.
bool hasFigureBelow(const SheetRows& rows, std::size_t top, const Headings& headings, bool byValue)
{
    for (std::size_t at = top + 1; at < rows.size(); ++at) {
        for (std::size_t column = 0; column < std::min(headings.size(), rows[at].cells.size()); ++column) {
            const std::string& cell = rows[at].cells[column];
            const bool fits =
                byValue ? headings[column].key == "value" && ClaimHeading(join(rows[at].cells, " ")).isFigure()
                        : headings[column].isFigure();
            if (fits && isAmount(cell) && rows[at].cells.size() >= headings.size()) {
                return true;
            }
        }
    }
    return false;
}

std::optional<SheetLayout> layoutFrom(const SheetRows& rows, std::size_t top, char separator)
{
    const CsvRow& row = rows[top];
    const auto isProse = [](const std::string& cell) { return wordsOf(cell).size() > 10; };
    if (filledIn(row) < 2 || row.cells.size() > mostColumns || std::ranges::any_of(row.cells, isAmount) ||
        std::ranges::any_of(row.cells, isProse)) {
        return std::nullopt;
    }
    const Headings headings = headingsOf(row);
    const std::size_t known = headings.size() - std::ranges::count(headings, "", &ClaimHeading::key);
    if (std::ranges::any_of(headings, &ClaimHeading::isFigure)) {
        const bool isSure = known >= 3 && 2 * known >= filledIn(row);
        return isSure || hasFigureBelow(rows, top, headings, false)
                   ? std::optional(SheetLayout{SheetForm::RowPerTest, separator, top, known})
                   : std::nullopt;
    }
    return hasFigureBelow(rows, top, headings, true)
               ? std::optional(SheetLayout{SheetForm::RowPerFigure, separator, top, known})
               : std::nullopt;
}

/// The heading of a cell beside it, which may have its unit in the cell or in a column of units.
ClaimHeading headingBeside(const std::string& label, const std::string& unit, std::string_view cell)
{
    const ClaimHeading heading(unit.empty() ? label : fmt::format("{} ({})", label, unit));
    if (heading.isFigure() || (heading.isCondition() && heading.key != "read_percent") || !isAmount(cell)) {
        return heading;
    }
    // "1.2M IOPS" has its own magnitude.
    const std::string own = has(lowerCase(cell), "iops") ? "IOPS" : unitIn(cell);
    const ClaimHeading byCell(fmt::format("{} {}", label, own));
    return byCell.isFigure() ? byCell : heading;
}

/// With its headings down the first column.
std::optional<SheetLayout> sidewaysLayout(const SheetRows& rows, char separator)
{
    SheetLayout layout{.form = SheetForm::ColumnPerTest, .separator = separator};
    bool hasFigure = false;
    for (const CsvRow& row : rows) {
        if (const auto amount = std::find_if(row.cells.begin() + 1, row.cells.end(), isAmount);
            amount != row.cells.end() && wordsOf(row.cells[0]).size() <= 10 && !has(row.cells[0], ":  ")) {
            const ClaimHeading heading = headingBeside(row.cells[0], "", *amount);
            hasFigure = hasFigure || heading.isFigure();
            layout.known += heading.isFigure() || heading.isCondition() ? 1 : 0;
        }
    }
    // Most rows of a table are such, and few of a log.
    return hasFigure && layout.known >= 2 && 3 * layout.known >= rows.size() ? std::optional(layout) : std::nullopt;
}

std::optional<SheetLayout> layoutOf(const SourceFile& file)
{
    const std::string_view head = headOf(file);
    if (trim(head).starts_with('{') || trim(head).starts_with('[')) {
        return std::nullopt;
    }
    std::optional<SheetLayout> best;
    std::optional<SheetLayout> sideways;
    for (const char separator : {',', ';', '\t'}) {
        const SheetRows rows = rowsOf(head, separator, 2 * mostRowsAbove);
        for (std::size_t top = 0; top < std::min(rows.size(), mostRowsAbove); ++top) {
            if (isOfATool(rows[top])) {
                return std::nullopt;
            }
            const std::optional<SheetLayout> layout = layoutFrom(rows, top, separator);
            best = layout && (!best || layout->known > best->known) ? layout : best;
        }
        const std::optional<SheetLayout> layout = sidewaysLayout(rows, separator);
        sideways = layout && (!sideways || layout->known >= sideways->known) ? layout : sideways;
    }
    return best ? best : sideways;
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
            join(row.cells, "").find_first_of(digits) == std::string::npos) {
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

ClaimRecord recordOf(const CsvRow& row, const Headings& headings, std::string_view withoutKeys)
{
    ClaimRecord record;
    for (std::size_t column = 0; column < std::min(headings.size(), row.cells.size()); ++column) {
        if (!row.cells[column].empty() &&
            (headings[column].key.empty() || !isAmong(headings[column].key, withoutKeys))) {
            record.push_back({headings[column], row.cells[column], row.line});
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

bool looksLikeClaims(const SourceFile& file)
{
    return layoutOf(file).has_value();
}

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
