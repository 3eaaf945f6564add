#include "core/measure/spreadsheet_cell.h"

#include "core/measure/text.h"

namespace fg {

std::string spreadsheetCell(std::string_view text, char separator)
{
    std::string cell(text);
    if (trim(text).find_first_of("=+-@") == 0) {
        cell.insert(cell.begin(), '\'');
    }
    // A spreadsheet may split at any of these, whichever was meant.
    if (cell.find_first_of(std::string("\t;\"\r\n") + separator) != std::string::npos) {
        return std::string("\"").append(replaceAll(cell, "\"", "\"\"")).append("\"");
    }
    return cell;
}

} // namespace fg
