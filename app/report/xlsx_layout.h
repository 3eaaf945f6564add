#pragma once

#include "core/record/document.h"

#include <map>

// Where everything goes in a workbook. It is all placed before anything is written, as formulas may look ahead.
namespace fg::xlsx {

enum class Role : std::uint8_t {
    Title,
    Marks,
    Heading,
    TableTitle,
    Lead,
    Body,
    /// Text that its tone sets apart.
    Box,
    Note,
    Quotation,
    Code,
    ColumnTitle,
};

double pointsOf(Role role);
bool isBold(Role role);

struct Placed {
    std::uint32_t row = 0;
    std::uint16_t column = 0;
    std::uint16_t lastColumn = 0;
    /// Its note is placed on its own.
    doc::Cell cell;
    Role role = Role::Body;
    bool flushRight = false;
    bool ruleAbove = false;
    bool ruleBelow = false;
};

struct Sheet {
    std::string name;
    /// In widths of a digit.
    std::vector<double> widths;
    std::vector<Placed> cells;
    /// In points, by row. The others fit their text.
    std::map<std::uint32_t, double> heights;
    std::uint32_t rows = 0;
    /// Where the sheet is one table: the row of its headings, and its last.
    std::optional<std::uint32_t> headingRow;
    std::uint32_t lastDataRow = 0;
};

/// One for each section, one for each table of data, and one for digests that no section has. Never empty.
std::vector<Sheet> sheetsOf(const doc::Document& document);

} // namespace fg::xlsx
