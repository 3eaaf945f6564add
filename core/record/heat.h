#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <vector>

namespace fg {

/// Values on a grid of rows by time. Not a number is a gap.
struct Heat {
    /// From the top down.
    std::vector<std::string> rows;
    /// In seconds, and one more than there are columns.
    std::vector<double> edges;
    /// Row by row.
    std::vector<float> values;
    Unit unit = Unit::Nanoseconds;
    /// Whether the rows are bands of latency, and a value is the band's share of its column's operations.
    bool shares = false;
    /// Whose figures they are, and whether they come from anything but real storage.
    std::string candidate;
    bool simulated = false;
    /// Whether a column holds several ticks.
    bool joined = false;

    [[nodiscard]] std::size_t columns() const { return edges.empty() ? 0 : edges.size() - 1; }
    [[nodiscard]] float at(std::size_t row, std::size_t column) const { return values[(row * columns()) + column]; }
};

} // namespace fg
