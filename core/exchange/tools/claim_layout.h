#pragma once

#include "core/exchange/source_file.h"
#include "core/exchange/tools/claim_heading.h"
#include "core/measure/csv_rows.h"

// Where a sheet of claims has its headings.
namespace fg::tools {

inline constexpr std::size_t mostColumns = 200;

using SheetRows = std::vector<CsvRow>;
using Headings = std::vector<ClaimHeading>;

enum class SheetForm : std::uint8_t { RowPerTest, RowPerFigure, ColumnPerTest };

struct SheetLayout {
    SheetForm form = SheetForm::RowPerTest;
    char separator = ',';
    /// The headings' place among the rows.
    std::size_t top = 0;
    /// How many headings mean something.
    std::size_t known = 0;
};

/// None for what is no sheet of claims.
std::optional<SheetLayout> layoutOf(const SourceFile& file);

/// Those that are not blank, and at most so many.
SheetRows rowsOf(std::string_view text, char separator, std::size_t most);
std::size_t filledIn(const CsvRow& row);
/// "40", "1.2M IOPS" or "up to 40 GB/s", but not "4K random reads" or "p99".
bool isAmount(std::string_view cell);

Headings headingsOf(const CsvRow& row);
/// The first with this key, or the number of headings.
std::size_t columnOf(const Headings& headings, std::string_view key);
/// Of a cell beside its label, which may have its unit in the cell or in a column of units.
ClaimHeading headingBeside(const std::string& label, const std::string& unit, std::string_view cell);

} // namespace fg::tools
