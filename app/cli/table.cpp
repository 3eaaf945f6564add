#include "app/cli/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::size_t displayWidth(std::string_view text)
{
    // fmt knows which characters are wide, and shows it by how much it pads.
    const std::size_t field = text.size();
    return text.empty() ? 0 : field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

Table::Table(std::vector<std::string> headings)
{
    for (std::string& heading : headings) {
        flushRight_.push_back(heading.starts_with('>'));
        heading.erase(0, flushRight_.back() ? 1 : 0);
    }
    rows_.push_back(std::move(headings));
}

void Table::add(std::vector<std::string> row)
{
    row.resize(flushRight_.size());
    rows_.push_back(std::move(row));
}

std::string Table::text(std::string_view indent) const
{
    std::vector<std::string> lines(rows_.size(), std::string(indent));
    for (std::size_t column = 0; column < flushRight_.size(); ++column) {
        if (std::all_of(rows_.begin() + 1, rows_.end(), [&](const auto& row) { return row[column].empty(); })) {
            continue;
        }
        std::size_t width = 0;
        for (const auto& row : rows_) {
            width = std::max(width, displayWidth(row[column]));
        }
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const std::string& cell = rows_[row][column];
            const std::string padding(width - displayWidth(cell), ' ');
            lines[row].append(flushRight_[column] ? padding + cell : cell + padding).append("  ");
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

} // namespace fg
