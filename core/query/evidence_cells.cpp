#include "core/query/evidence_cells.h"

namespace fg {

Cells::Column columnOf(const Metric& metric, std::string heading)
{
    return {
        .heading = std::move(heading), .numeric = true, .highestFirst = metric.lowerIsBetter(), .unit = metric.unit()};
}

Cells::Cell cellOf(const Metric& metric, const Interval& interval)
{
    const std::optional<double> value = metric.of(interval);
    return {.text = metric.text(interval) + (value && metric.hasFewSamples(interval) ? "*" : ""),
            .number = value,
            .lowerBound = metric.isLowerBound(interval)};
}

Cells::Cell cellOf(std::int64_t count)
{
    return {.text = std::to_string(count), .number = static_cast<double>(count)};
}

} // namespace fg
