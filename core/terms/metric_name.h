#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

// How metrics are called: OPERATION.STATISTIC.
namespace fg {

struct StatisticName {
    /// "p99", "iops".
    std::string name;
    std::string label;
    Unit unit = Unit::Nanoseconds;
    double percentile = 0;
};

struct MetricName {
    std::string operation;
    StatisticName statistic;

    [[nodiscard]] std::string text() const { return operation + '.' + statistic.name; }
};

/// Those that are shown without being asked for. The ones in percent belong to "gpu", and no others do.
std::span<const StatisticName> usualStatistics();
/// Those that workloads record.
std::span<const std::string_view> operationNames();

/// Of any operation. Any percentile above 0 will do, with up to six decimals; "p100" is "max".
std::optional<MetricName> metricNamed(std::string_view name);
/// As someone typed it: in any letter case, and only of an operation that exists. Throws BadInput, which names the
/// nearest.
MetricName parseMetricName(std::string_view text);

} // namespace fg
