#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

struct CsvRow {
    /// Where it starts, from 1.
    std::size_t line = 0;
    /// Trimmed.
    std::vector<std::string> cells;
    /// The text ended before a quote was closed.
    bool endsInQuotes = false;
};

/// Cuts text into rows. A cell in quotes may hold anything, and one like gpu[1-3,7] keeps its commas. With a space as
/// the separator, several count as one.
class CsvRows {
public:
    CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

    std::optional<CsvRow> next();
    /// Whether the last row given was the text's last.
    [[nodiscard]] bool atEnd() const { return rest_.empty(); }

private:
    char take();
    std::string cell(CsvRow& row);

    std::string_view rest_;
    char separator_;
    std::size_t line_ = 1;
};

} // namespace fg
