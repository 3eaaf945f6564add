#include "core/analysis/curve.h"

#include "core/analysis/emphasis.h"
#include "core/measure/units.h"
#include "core/settings/load_keys.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::size_t fewestForAKnee = 3;

void poolBothOperations(Interval& interval)
{
    Tally both = interval.ops["read"];
    both.merge(interval.ops["write"]);
    interval.ops[std::string(bothOperations)] = std::move(both);
}

void poolBothOperations(Standing& standing)
{
    poolBothOperations(standing.pooled);
    for (Result& repeat : standing.repeats) {
        poolBothOperations(repeat.pooled);
        for (Interval& node : repeat.nodes) {
            poolBothOperations(node);
        }
    }
}

std::optional<double> meanLatencyOf(const Interval& interval, const std::string& operation)
{
    const auto tally = interval.ops.find(operation);
    if (tally == interval.ops.end() || tally->second.latency.count() == 0) {
        return std::nullopt;
    }
    // A sum that has overflowed is still a lower bound, and such a load is far past any knee.
    const Histogram& latency = tally->second.latency;
    return std::max(static_cast<double>(latency.sum()) / static_cast<double>(latency.count()), 1.0);
}

template <class Read>
Spread spreadOf(const Standing& standing, Read read)
{
    const double pooled = read(standing.pooled).value_or(0);
    Spread spread{pooled, pooled, pooled};
    for (const Result& repeat : standing.repeats) {
        const double own = read(repeat.pooled).value_or(pooled);
        spread = {pooled, std::min(spread.least, own), std::max(spread.most, own)};
    }
    return spread;
}

Knee greatest(std::span<const CurvePoint> points, Spread CurvePoint::* figure, Knee::State state)
{
    const auto best =
        std::ranges::max_element(points, {}, [&](const CurvePoint& point) { return (point.*figure).pooled; });
    const auto place = static_cast<std::size_t>(best - points.begin());
    Knee knee{state, place, place, place};
    for (std::size_t other = 0; other < points.size(); ++other) {
        if ((points[other].*figure).most >= (points[place].*figure).least) {
            knee.from = std::min(knee.from, other);
            knee.to = std::max(knee.to, other);
        }
    }
    return knee;
}

} // namespace

std::string CurvePoint::p99Text() const
{
    return (lowerBound ? "≥ " : "") + format(p99.pooled, Unit::Nanoseconds);
}

std::string CurvePoint::rangeText(const Spread& spread, Unit unit) const
{
    std::string least = format(spread.least, unit);
    const std::string most = format(spread.most, unit);
    if (const std::size_t space = least.find(' '); space != std::string::npos && most.ends_with(least.substr(space))) {
        least.resize(space);
    }
    return repeats > 1 ? least + " to " + most : "";
}

std::optional<CurvePoint> curvePoint(std::size_t value, Standing standing, const std::string& operation)
{
    if (operation == bothOperations) {
        poolBothOperations(standing);
    }
    const bool movesData = operation == "read" || operation == "write" || operation == bothOperations;
    const std::optional<Metric> throughput =
        Metric::named(movesData ? operation + ".throughput" : emphasisOf(standing.run()).rate);
    const std::optional<Metric> p99 = Metric::named(operation + ".p99");
    const std::optional<double> mean = meanLatencyOf(standing.pooled, operation);
    if (!standing.run().counts() || !throughput || !p99 || !mean) {
        return std::nullopt;
    }
    const auto spread = [&](const char* statistic) {
        return spreadOf(standing, [&](const Interval& each) { return valueOf(operation + statistic, each); });
    };
    const auto power = [&](const Interval& each) {
        return std::optional(throughput->of(each).value_or(0) / meanLatencyOf(each, operation).value_or(1));
    };
    return CurvePoint{.value = value,
                      .repeats = standing.repeats.size(),
                      .throughput = spreadOf(standing, [&](const Interval& each) { return throughput->of(each); }),
                      .iops = spread(".iops"),
                      .p99 = spread(".p99"),
                      .meanLatency = *mean,
                      .power = spreadOf(standing, power),
                      .fewSamples = p99->hasFewSamples(standing.pooled),
                      .lowerBound = standing.isLowerBound(*p99),
                      .worstThroughput = standing.worstNodeText(*throughput),
                      .worstP99 = standing.worstNodeText(*p99),
                      .throughputUnit = throughput->unit()};
}

std::string_view nameOf(Knee::State state)
{
    constexpr std::array<std::string_view, 6> names{"found",          "not_reached", "at_or_before_first",
                                                    "too_few_values", "not_a_load",  "null_engine"};
    return names.at(static_cast<std::size_t>(state));
}

Knee findKnee(std::span<const CurvePoint> points, std::string_view key, bool nullEngine)
{
    using enum Knee::State;
    if (nullEngine) {
        return greatest(points, &CurvePoint::throughput, NullEngine);
    }
    if (std::ranges::find(loadKeys, key) == loadKeys.end()) {
        return greatest(points, &CurvePoint::throughput, NotALoad);
    }
    if (points.size() < fewestForAKnee) {
        return greatest(points, &CurvePoint::throughput, TooFewValues);
    }
    Knee knee = greatest(points, &CurvePoint::power, Found);
    // The figure shows p99, and a knee must not look plainly beaten there.
    for (std::size_t other = 0; other < points.size(); ++other) {
        if (points[other].throughput.pooled > points[knee.point].throughput.pooled &&
            points[other].p99.most < points[knee.point].p99.least) {
            knee.from = std::min(knee.from, other);
            knee.to = std::max(knee.to, other);
        }
    }
    if (knee.point == 0) {
        knee.state = AtOrBeforeFirst;
    } else if (knee.point + 1 == points.size()) {
        knee.state = NotReached;
    }
    return knee;
}

} // namespace fg
