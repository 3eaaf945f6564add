#pragma once

#include <string>
#include <string_view>

namespace fg {

/// Someone's text as one cell between such separators. No spreadsheet takes it for a formula, or splits it.
std::string spreadsheetCell(std::string_view text, char separator = ',');

} // namespace fg
