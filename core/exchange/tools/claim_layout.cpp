#include "core/exchange/tools/claim_layout.h"

#include "core/exchange/tools/claim_words.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::tools {
namespace {

constexpr std::size_t mostRowsAbove = 30;
constexpr std::string_view digits = "0123456789";

/// Of "40 GB/s".
std::string unitIn(std::string_view cell)
{
    return std::string(cell.substr(cell.find_last_of(digits) + 1));
}

/// Or a line of a log.
bool isProse(std::string_view cell)
{
    return wordsOf(cell).size() > 10 || has(cell, "=") || has(cell, ": ");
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

/// With its headings down the first column.
std::optional<SheetLayout> sidewaysLayout(const SheetRows& rows, char separator)
{
    SheetLayout layout{.form = SheetForm::ColumnPerTest, .separator = separator};
    bool hasFigure = false;
    for (const CsvRow& row : rows) {
        if (const auto amount = std::find_if(row.cells.begin() + 1, row.cells.end(), isAmount);
            amount != row.cells.end() && !isProse(row.cells[0])) {
            const ClaimHeading heading = headingBeside(row.cells[0], "", *amount);
            hasFigure = hasFigure || heading.isFigure();
            layout.known += heading.isFigure() || heading.isCondition() ? 1 : 0;
        }
    }
    // Most rows of a table are such, and few of a log.
    return hasFigure && layout.known >= 2 && 3 * layout.known >= rows.size() ? std::optional(layout) : std::nullopt;
}

} // namespace

std::size_t filledIn(const CsvRow& row)
{
    return row.cells.size() - std::ranges::count(row.cells, "");
}

bool isAmount(std::string_view cell)
{
    const std::size_t first = cell.find_first_of(digits);
    if (first == std::string_view::npos ||
        !isAmong(lowerCase(trim(cell.substr(0, first))), ",up to,<,>,~,≥,≤,approx.,ca.")) {
        return false;
    }
    const std::vector<std::string> words = wordsOf(lowerCase(cell.substr(cell.find_last_of(digits) + 1)));
    // "4K IOPS" is a heading.
    const bool isOfIops = words.size() == 2 && words[1] == "iops" && !conditionsIn(cell).contains("block_size");
    return words.size() < 2 || isOfIops;
}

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

Headings headingsOf(const CsvRow& row)
{
    Headings headings(row.cells.begin(), row.cells.end());
    // After the test's name, and with no figure beside it, "Claim" is what is claimed.
    if (std::ranges::none_of(headings, &ClaimHeading::isFigure) && columnOf(headings, "value") == headings.size()) {
        for (ClaimHeading& heading : std::span(headings).subspan(1)) {
            heading.key = isAmong(lowerCase(heading.text), "claim,performance") ? "value" : heading.key;
        }
    }
    return headings;
}

ClaimHeading headingBeside(const std::string& label, const std::string& unit, std::string_view cell)
{
    ClaimHeading heading(unit.empty() ? label : fmt::format("{} ({})", label, unit));
    if (heading.isFigure() || (heading.isCondition() && heading.key != "read_percent") || !isAmount(cell)) {
        return heading;
    }
    // "1.2M IOPS" has its own magnitude.
    const std::string own = has(lowerCase(cell), "iops") ? "IOPS" : unitIn(cell);
    const ClaimHeading byCell(fmt::format("{} {}", label, own));
    return byCell.isFigure() ? byCell : heading;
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

} // namespace fg::tools
