#pragma once

#include "core/record/document.h"

#include <functional>

// Text as the parts of a workbook need it. Whatever goes in stays text.
namespace fg::xlsx {

/// Valid in XML, and no longer than `limit` as Excel counts.
std::string plainText(std::string_view text, std::size_t limit);
std::string cellText(std::string_view text);
/// For one part of a page's header or footer, in which & starts a code.
std::string marginText(std::string_view text);
/// A name that Excel allows, and that is none of those taken.
std::string sheetName(std::string_view title, const std::vector<std::string>& taken);

bool isInput(const doc::Cell& cell);
/// Shows the number with its unit, and with the marks of the cell's text: "≥", "*".
std::string numberFormat(const doc::Cell& cell);
/// A cell's formula as a spreadsheet's, which gives "unknown" just where evaluate() gives none.
std::string liveFormula(std::string_view formula, const std::function<std::string(const std::string&)>& addressOf);

/// In widths of a digit, of the longest line.
double widthOf(std::string_view text);
/// How many lines the text takes when it is wrapped at `width`.
int linesOf(std::string_view text, double width);

} // namespace fg::xlsx
