#include "core/analysis/contrast.h"

#include "core/analysis/resolution.h"
#include "core/analysis/student.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

/// Below this, a ratio of stalls would be one of noise.
constexpr double leastStallForRatio = 0.5;

struct Sample {
    double mean = 0;
    double varianceOfMean = 0;
    double degrees = 0;

    explicit Sample(std::span<const double> values) : degrees(static_cast<double>(values.size()) - 1)
    {
        const double count = degrees + 1;
        mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
        for (const double value : values) {
            varianceOfMean += (value - mean) * (value - mean) / (std::max(degrees, 1.0) * count);
        }
    }
};

std::vector<double> logarithms(std::span<const double> values)
{
    std::vector<double> logs(values.size());
    std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
    return logs;
}

Estimate exponential(Estimate estimate)
{
    estimate.value = std::exp(estimate.value);
    if (estimate.bounds) {
        estimate.bounds = {std::exp(estimate.bounds->low), std::exp(estimate.bounds->high)};
    }
    return estimate;
}

Verdict judge(const Estimate& difference, double resolution, bool lowerIsBetter)
{
    if (!difference.bounds || (difference.bounds->low <= 0 && difference.bounds->high >= 0) ||
        std::abs(difference.value) < resolution) {
        return Verdict::Unclear;
    }
    return (difference.value < 0) == lowerIsBetter ? Verdict::Better : Verdict::Worse;
}

} // namespace

Estimate welchDifference(std::span<const double> baseline, std::span<const double> candidate)
{
    const Sample before(baseline);
    const Sample after(candidate);
    Estimate estimate{after.mean - before.mean};
    if (baseline.size() < 2 || candidate.size() < 2) {
        return estimate;
    }
    double margin = 0;
    if (const double variance = before.varianceOfMean + after.varianceOfMean; variance > 0) {
        const double share = before.varianceOfMean / variance;
        const double degrees = 1 / ((share * share / before.degrees) + ((1 - share) * (1 - share) / after.degrees));
        margin = reachOfInterval(degrees) * std::sqrt(variance);
    }
    estimate.bounds = {estimate.value - margin, estimate.value + margin};
    return estimate;
}

bool farApart(const Metric& metric, double one, double other)
{
    return std::abs(one - other) > (metric.unit() == Unit::Percent ? 5 : 0.2 * std::max(one, other));
}

Contrast contrast(const Metric& metric, std::span<const double> baseline, std::span<const double> candidate)
{
    Contrast result;
    if (baseline.empty() || candidate.empty()) {
        return result;
    }
    const bool isStall = metric.unit() == Unit::Percent;
    if (std::min(std::ranges::min(baseline), std::ranges::min(candidate)) > (isStall ? leastStallForRatio : 0)) {
        const Estimate logRatio = welchDifference(logarithms(baseline), logarithms(candidate));
        result.ratio = exponential(logRatio);
        result.verdict = judge(logRatio, resolutionOf(metric.unit()), metric.lowerIsBetter());
    }
    // Storage that delivered nothing has no ratio, and can still be clearly worse.
    if (!isStall && !result.ratio) {
        result.verdict = judge(welchDifference(baseline, candidate), 0, metric.lowerIsBetter());
    }
    if (isStall) {
        result.difference = welchDifference(baseline, candidate);
        result.verdict = judge(*result.difference, resolutionOf(Unit::Percent), true);
    }
    return result;
}

} // namespace fg
