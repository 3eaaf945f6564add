#include "core/record/reported.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace fg {
namespace {

constexpr std::string_view partsCounter = "reported.parts";
constexpr std::string_view sumPrefix = "reported.sum.";
constexpr std::string_view knownPrefix = "reported.known.";

std::string_view operationOf(std::string_view name)
{
    return name.substr(0, name.find('.'));
}

std::string_view statisticOf(std::string_view name)
{
    return name.substr(name.find('.') + 1);
}

/// Counters are whole numbers.
double scaleOf(std::string_view statistic)
{
    if (statistic == "iops" || statistic == "stall") {
        return 1e6;
    }
    return statistic == "throughput" ? 1e3 : 1;
}

std::uint64_t counted(const Interval& interval, std::string_view name)
{
    const auto found = interval.counters.find(name);
    return found == interval.counters.end() ? 0 : found->second;
}

void put(Interval& interval, std::string_view name, double value)
{
    interval.counters[std::string(sumPrefix).append(name)] =
        static_cast<std::uint64_t>(std::llround(value * scaleOf(statisticOf(name))));
    interval.counters[std::string(knownPrefix).append(name)] = 1;
}

/// None unless every part gave it.
std::optional<double> sumOf(const Interval& interval, std::string_view name)
{
    const std::uint64_t parts = counted(interval, partsCounter);
    if (parts == 0 || counted(interval, std::string(knownPrefix).append(name)) != parts) {
        return std::nullopt;
    }
    return static_cast<double>(counted(interval, std::string(sumPrefix).append(name))) / scaleOf(statisticOf(name));
}

std::optional<double> latencyFromSamples(const Interval& interval, std::string_view name)
{
    const auto tally = interval.ops.find(operationOf(name));
    if (tally == interval.ops.end() || !sumOf(interval, fmt::format("{}.samples", operationOf(name)))) {
        return std::nullopt;
    }
    const std::string_view statistic = statisticOf(name);
    if (statistic == "mean") {
        return tally->second.latency.mean();
    }
    double percent = 100;
    if (statistic != "max" && (!statistic.starts_with('p') ||
                               std::from_chars(statistic.begin() + 1, statistic.end(), percent).ec != std::errc{})) {
        return std::nullopt;
    }
    const std::optional<Duration> value = tally->second.latency.percentile(percent);
    return value ? std::optional(static_cast<double>(value->count())) : std::nullopt;
}

} // namespace

bool isReportable(std::string_view name, double value)
{
    return value >= 0 && value * scaleOf(statisticOf(name)) < 1e18;
}

Interval reportedInterval(const ReportedFigures& figures, Duration length)
{
    Interval interval{.length = length};
    interval.counters.emplace(partsCounter, 1);
    for (const auto& [name, value] : figures) {
        if (isReportable(name, value)) {
            put(interval, name, value);
        }
        if (operationOf(name) != "gpu") {
            interval.ops.try_emplace(std::string(operationOf(name)));
        }
    }
    return interval;
}

void addSamples(Interval& reported, const std::string& operation, const Histogram& latency)
{
    put(reported, operation + ".samples", static_cast<double>(latency.count()));
    reported.ops[operation].count = latency.count();
    reported.ops[operation].latency = latency;
}

bool isReported(const Interval& interval)
{
    return interval.counters.contains(partsCounter);
}

std::optional<double> reportedFigure(const Interval& interval, std::string_view name)
{
    const std::string_view statistic = statisticOf(name);
    const std::optional<double> sum = sumOf(interval, name);
    const std::uint64_t parts = counted(interval, partsCounter);
    if (statistic == "count" || statistic == "bytes" || statistic == "errors") {
        return sum;
    }
    if (statistic != "iops" && statistic != "throughput" && statistic != "stall") {
        return sum && parts == 1 ? sum : latencyFromSamples(interval, name);
    }
    // The parts are ticks or repeats, and so equally long.
    if (sum) {
        return *sum / static_cast<double>(parts);
    }
    const std::optional<double> amount =
        sumOf(interval, fmt::format("{}.{}", operationOf(name), statistic == "iops" ? "count" : "bytes"));
    return amount && interval.length > 0ns ? std::optional(*amount / toSeconds(interval.length)) : std::nullopt;
}

std::optional<std::uint64_t> amountIn(const Interval& interval, std::string_view operation, std::string_view amount)
{
    if (isReported(interval)) {
        const std::optional<double> sum = sumOf(interval, fmt::format("{}.{}", operation, amount));
        return sum ? std::optional(static_cast<std::uint64_t>(*sum)) : std::nullopt;
    }
    const auto tally = interval.ops.find(operation);
    if (tally == interval.ops.end()) {
        return std::nullopt;
    }
    if (amount == "count") {
        return tally->second.count;
    }
    return amount == "bytes" ? tally->second.bytes : tally->second.errors;
}

} // namespace fg
