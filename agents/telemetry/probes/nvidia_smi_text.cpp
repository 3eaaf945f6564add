#include "agents/telemetry/probes/nvidia_smi_text.h"

#include "core/measure/text.h"

#include <charconv>

namespace fg {
namespace {

constexpr double mostGpus = 64;

/// By hand, since from_chars for a double would add to the agent's size.
std::optional<double> numberIn(std::string_view cell)
{
    std::uint32_t whole = 0;
    const auto [rest, error] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
    if (error != std::errc{}) {
        return std::nullopt;
    }
    double number = whole;
    cell.remove_prefix(rest - cell.data());
    double place = 0.1;
    for (std::size_t at = 1; cell.starts_with('.') && at < cell.size() && cell[at] >= '0' && cell[at] <= '9'; ++at) {
        number += place * (cell[at] - '0');
        place /= 10;
    }
    return number;
}

void take(GpuRow& row, std::string_view title, std::string_view cell)
{
    if (title == "name") {
        row.name = cell;
    } else if (title == "driver_version") {
        row.driver = cell;
    } else if (title == "utilization.gpu") {
        row.utilisationPercent = numberIn(cell);
    } else if (title == "memory.used") {
        row.memoryMib = numberIn(cell);
    } else if (title == "temperature.gpu") {
        row.temperature = numberIn(cell);
    } else if (title == "power.draw" || (title == "power.draw.average" && !row.watts)) {
        row.watts = numberIn(cell);
    } else if (title.ends_with("_thermal_slowdown") && (cell == "Active" || cell == "Not Active")) {
        row.slowedByHeat = row.slowedByHeat.value_or(false) || cell == "Active";
    }
}

} // namespace

std::optional<GpuRow> parseGpuRow(std::string_view header, std::string_view line)
{
    const std::vector<std::string_view> titles = split(header, ',');
    const std::vector<std::string_view> cells = split(line, ',');
    if (titles.size() != cells.size() || trim(header) == trim(line)) {
        return std::nullopt;
    }
    GpuRow row;
    for (std::size_t column = 0; column < titles.size(); ++column) {
        const std::string_view title = trim(titles[column].substr(0, titles[column].find('[')));
        const std::string_view cell = trim(cells[column]);
        if (title != "index") {
            take(row, title, cell);
        } else if (const double index = numberIn(cell).value_or(mostGpus); index < mostGpus) {
            row.index = static_cast<std::size_t>(index);
        } else {
            return std::nullopt;
        }
    }
    return row;
}

std::string_view refusedField(std::string_view line)
{
    const std::size_t end = line.find("\" is not a valid field");
    const std::size_t start = line.find('"');
    return end != std::string_view::npos && start < end ? line.substr(start + 1, end - start - 1) : "";
}

} // namespace fg
