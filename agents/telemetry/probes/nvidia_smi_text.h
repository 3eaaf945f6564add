#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// One line of `nvidia-smi --query-gpu=... --format=csv`. What is "[N/A]", as utilisation is under MIG, is none.
struct GpuRow {
    std::size_t index = 0;
    std::string name;
    std::string driver;
    std::optional<double> utilisationPercent;
    std::optional<double> memoryMib;
    std::optional<double> temperature;
    std::optional<double> watts;
    std::optional<bool> slowedByHeat;
};

/// The columns are found by their titles. With or without units. None for a line that is no GPU's, as a header is.
std::optional<GpuRow> parseGpuRow(std::string_view header, std::string_view line);

/// The field that a driver does not know, from its complaint. Empty for any other line.
std::string_view refusedField(std::string_view line);

} // namespace fg
