#pragma once

#include "app/report/layout/text.h"

namespace fg::layout {

/// The cells of one table, at one size.
struct Cells {
    const doc::Table& table;
    double scale = 1;

    [[nodiscard]] Phrase title(std::size_t column) const;
    [[nodiscard]] Phrase text(const doc::Row& row, std::size_t column) const;
    [[nodiscard]] Phrase note(const doc::Row& row, std::size_t column) const;
};

struct PlacedColumn {
    std::size_t index = 0;
    double x = 0;
    double width = 0;
};

struct ColumnPlan {
    double scale = 1;
    /// One, or for a table that is too wide several, each of which starts with the first column.
    std::vector<std::vector<PlacedColumn>> parts;
};

ColumnPlan planColumns(const doc::Table& table, double width, double scale);

} // namespace fg::layout
