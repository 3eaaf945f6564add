#include "core/analysis/decision/repeats_mean.h"

#include "core/analysis/resolution.h"
#include "core/analysis/student.h"
#include "core/measure/units.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

/// A percentile is its bucket's upper edge, so the truth can be this much lower, and never higher.
constexpr double widestBucket = 1.0 + (1.0 / 128);

double marginOf(std::span<const double> values, double mean, std::size_t repeats)
{
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    const auto count = static_cast<double>(repeats);
    return reachOfInterval(count - 1) * std::sqrt(squares / static_cast<double>(values.size() - 1) / count);
}

} // namespace

std::optional<Estimate> meanOfRepeats(const Metric& metric, std::span<const double> values, std::size_t repeats)
{
    if (values.empty()) {
        return std::nullopt;
    }
    const bool isStall = metric.unit() == Unit::Percent;
    const bool geometric = !isStall && std::ranges::min(values) > 0;
    std::vector<double> scaled(values.size());
    std::ranges::transform(values, scaled.begin(), [&](double value) { return geometric ? std::log(value) : value; });
    const double mean = std::accumulate(scaled.begin(), scaled.end(), 0.0) / static_cast<double>(scaled.size());
    Estimate estimate{geometric ? std::exp(mean) : mean};
    if (values.size() < 2) {
        return estimate;
    }

    double margin = marginOf(scaled, mean, std::max(repeats, values.size()));
    // Nothing at all is an exact count, so that "no stall" can be met.
    if (geometric || (isStall && mean > 0)) {
        margin = std::max(margin, resolutionOf(metric.unit()));
    }
    if (geometric) {
        const bool ofBuckets = metric.unit() == Unit::Nanoseconds && metric.statistic() != "max";
        estimate.bounds = {std::exp(mean - margin) / (ofBuckets ? widestBucket : 1), std::exp(mean + margin)};
    } else {
        estimate.bounds = {std::max(mean - margin, 0.0), isStall ? std::min(mean + margin, 100.0) : mean + margin};
    }
    return estimate;
}

std::optional<Estimate> meanOfRepeats(const Metric& metric, const Standing& standing)
{
    return meanOfRepeats(metric, standing.values(metric));
}

std::string boundsText(const Estimate::Bounds& bounds, Unit unit)
{
    std::string low = format(bounds.low, unit);
    const std::string high = format(bounds.high, unit);
    const auto unitIn = [](const std::string& text) { return text.substr(std::min(text.find(' '), text.size())); };
    if (unitIn(low) == unitIn(high)) {
        low.resize(low.size() - unitIn(low).size());
    }
    return low + " to " + high;
}

} // namespace fg
