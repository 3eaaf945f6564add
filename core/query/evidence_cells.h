#pragma once

#include "core/analysis/metric.h"

namespace fg {

/// How much something should worry the reader.
enum class Concern : std::uint8_t { None, Doubt, Fault };

/// A table that is ready to show, sort and copy.
struct Cells {
    struct Column {
        std::string heading;
        /// Whether its cells are sorted by their numbers.
        bool numeric = false;
        /// Whether the first click on its heading puts the highest first, as that is the worst.
        bool highestFirst = false;
        /// With a unit, a spreadsheet gets the numbers and not the text.
        std::optional<Unit> unit;

        bool operator==(const Column&) const = default;
    };

    struct Cell {
        std::string text;
        std::optional<double> number;
        Concern concern = Concern::None;
        /// Whose marker stands before the text.
        std::optional<std::size_t> candidate;
        /// The number is only a lower bound, so it must not be copied without its text.
        bool lowerBound = false;

        bool operator==(const Cell&) const = default;
    };

    std::vector<Column> columns;
    std::vector<std::vector<Cell>> rows;

    bool operator==(const Cells&) const = default;
};

Cells::Column columnOf(const Metric& metric, std::string heading);
/// With a star when under ten samples lie beyond a percentile.
Cells::Cell cellOf(const Metric& metric, const Interval& interval);
/// One that is sorted by the count.
Cells::Cell cellOf(std::int64_t count);

} // namespace fg
