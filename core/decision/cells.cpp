#include "core/decision/cells.h"

#include "core/measure/units.h"

namespace fg {

doc::Number numberOf(double value, Unit unit)
{
    switch (unit) {
    case Unit::Nanoseconds:
        return {value / 1e6, "ms", 4};
    case Unit::BytesPerSecond:
        return {value / mib, "MiB/s", 2};
    case Unit::PerSecond:
        return {value, "/s", 1};
    default:
        break;
    }
    return {value, "%", 2};
}

doc::Cell figureCell(std::optional<double> value, Unit unit)
{
    if (!value) {
        return {.text = "unknown", .tone = doc::Tone::Muted};
    }
    return {.text = format(*value, unit), .number = numberOf(*value, unit)};
}

doc::Cell figureCell(const Standing& standing, const Metric& metric)
{
    doc::Cell cell = figureCell(metric.of(standing.pooled), metric.unit());
    if (cell.number) {
        cell.text = standing.text(metric) + (metric.hasFewSamples(standing.pooled) ? "*" : "");
    }
    return cell;
}

doc::Cell countCell(std::size_t count)
{
    return {.text = std::to_string(count), .number = doc::Number{static_cast<double>(count)}};
}

} // namespace fg
