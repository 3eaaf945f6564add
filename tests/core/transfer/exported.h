#pragma once

#include "core/measure/text.h"
#include "core/transfer/export.h"
#include "tests/lab/files.h"

#include <map>

namespace fg::test {

/// The text of an export, which is removed again.
inline std::string exported(const std::filesystem::path& evaluation, std::string_view format,
                            const ExportOptions& options = {})
{
    const lab::TempDir folder;
    exportAs(exportFormatNamed(format), {evaluation, folder / "out", options});
    return lab::readFile(folder / "out");
}

using CsvRecord = std::map<std::string, std::string>;

/// As RFC 4180 has it. Throws if a row is not as long as the headings.
inline std::vector<CsvRecord> csvRecords(std::string_view text)
{
    std::vector<std::vector<std::string>> rows{{""}};
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"' && !(quoted && text.substr(at).starts_with("\"\""))) {
            quoted = !quoted;
        } else if (letter == ',' && !quoted) {
            rows.back().emplace_back();
        } else if (letter == '\n' && !quoted) {
            rows.push_back({""});
        } else {
            rows.back().back() += letter;
            at += letter == '"' ? 1 : 0;
        }
    }
    std::vector<CsvRecord> records;
    for (std::size_t row = 1; row + 1 < rows.size(); ++row) {
        CsvRecord& record = records.emplace_back();
        for (std::size_t column = 0; column < std::max(rows[0].size(), rows[row].size()); ++column) {
            record[rows[0].at(column)] = rows[row].at(column);
        }
    }
    return records;
}

/// One column of the records that have all these cells, with "|" between.
inline std::string cellsOf(const std::vector<CsvRecord>& records, const CsvRecord& wanted,
                           const std::string& column = "value")
{
    std::vector<std::string> cells;
    for (const CsvRecord& record : records) {
        if (std::ranges::includes(record, wanted)) {
            cells.push_back(record.at(column));
        }
    }
    return cells.empty() ? "no row" : join(cells, "|");
}

} // namespace fg::test
