#include "core/terms/metric_name.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace fg {
namespace {

constexpr std::string_view gpu = "gpu";

/// Of "p99.95". A histogram ranks in millionths of a percent.
std::optional<double> percentileIn(std::string_view name)
{
    const std::size_t dot = name.find('.');
    if ((!name.starts_with('p') && !name.starts_with('P')) ||
        (dot != std::string_view::npos && name.size() > dot + 7)) {
        return std::nullopt;
    }
    double percent = 0;
    const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), percent, std::chars_format::fixed);
    return error == std::errc{} && end == name.end() && percent > 0 && percent <= 100 ? std::optional(percent)
                                                                                      : std::nullopt;
}

std::string nameOfPercentile(double percent)
{
    std::string name = fmt::format("p{:.6f}", percent);
    name.resize(name.find_last_not_of('0') + 1);
    name.resize(name.size() - (name.ends_with('.') ? 1 : 0));
    return percent == 100 ? "max" : name;
}

std::string nearestTo(std::string_view name)
{
    const std::size_t dot = name.find('.');
    const std::string_view rest = dot == std::string_view::npos ? name : name.substr(dot + 1);
    std::vector<std::string_view> known(operationNames().begin(), operationNames().end());
    known.push_back(gpu);
    std::string operation(nearest(name.substr(0, dot), known));
    if (dot == std::string_view::npos && metricNamed(fmt::format("read.{}", rest))) {
        operation = "read";
    } else if (rest.ends_with("stall")) {
        operation = gpu;
    }
    if (const std::optional<MetricName> mended = metricNamed(fmt::format("{}.{}", operation, rest))) {
        return mended->text();
    }
    if (operation == gpu && rest.find('_') == std::string_view::npos) {
        return "gpu.stall";
    }
    if (rest == "bandwidth" || rest == "bw") {
        return operation + ".throughput";
    }
    known.clear();
    for (const StatisticName& statistic : usualStatistics()) {
        if ((operation == gpu) == (statistic.unit == Unit::Percent)) {
            known.push_back(statistic.name);
        }
    }
    return fmt::format("{}.{}", operation, nearest(rest, known));
}

} // namespace

std::span<const StatisticName> usualStatistics()
{
    static const std::array table{
        StatisticName{"p50", "p50", Unit::Nanoseconds, 50},
        StatisticName{"p95", "p95", Unit::Nanoseconds, 95},
        StatisticName{"p99", "p99", Unit::Nanoseconds, 99},
        StatisticName{"p99.9", "p99.9", Unit::Nanoseconds, 99.9},
        StatisticName{"max", "max", Unit::Nanoseconds, 100},
        StatisticName{"iops", "IOPS", Unit::PerSecond},
        StatisticName{"throughput", "throughput", Unit::BytesPerSecond},
        StatisticName{"stall", "GPU stall", Unit::Percent},
        StatisticName{"data_stall", "data stall", Unit::Percent},
        StatisticName{"checkpoint_stall", "checkpoint stall", Unit::Percent},
    };
    return table;
}

std::span<const std::string_view> operationNames()
{
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "read", "write", "open", "close", "fsync", "create", "stat", "list", "rename", "delete", "lock", "unlock",
        "step", "save", "pause", "restore", "query", "metadata", "read_in_checkpoint", "read_between_checkpoints",
        "collective", "command", "first_byte",
    });
    // clang-format on
    return names;
}

std::optional<MetricName> metricNamed(std::string_view name)
{
    const std::size_t dot = name.find('.');
    if (dot == 0 || dot == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string operation(name.substr(0, dot));
    const std::string_view rest = name.substr(dot + 1);
    for (const StatisticName& statistic : usualStatistics()) {
        if (rest == statistic.name && (operation == gpu) == (statistic.unit == Unit::Percent)) {
            return MetricName{operation, statistic};
        }
    }
    if (const std::optional<double> percent = percentileIn(rest); percent && operation != gpu) {
        const std::string own = nameOfPercentile(*percent);
        return MetricName{operation, {own, own, Unit::Nanoseconds, *percent}};
    }
    return std::nullopt;
}

MetricName parseMetricName(std::string_view text)
{
    std::string name = replaceAll(replaceAll(lowerCase(trim(text)), "first byte", "first_byte"), "ttfb", "first_byte");
    // As the window labels it: "read p99".
    if (const std::size_t space = name.find(' '); space < name.find('.')) {
        name[space] = '.';
    }
    const std::optional<MetricName> metric = metricNamed(name);
    if (metric && metric->operation == "first_byte" && metric->statistic.unit != Unit::Nanoseconds) {
        throw BadInput(fmt::format("{} is not a metric, as a first byte has only a time. Did you mean \"read.{}\"?",
                                   quote(text), metric->statistic.name));
    }
    if (metric && (metric->operation == gpu || std::ranges::count(operationNames(), metric->operation) > 0)) {
        return *metric;
    }
    throw BadInput(fmt::format("{} is not a metric. Did you mean \"{}\"? Metrics are gpu.stall, or an operation with a "
                               "percentile, max, iops or throughput.",
                               quote(text), nearestTo(name)));
}

} // namespace fg
