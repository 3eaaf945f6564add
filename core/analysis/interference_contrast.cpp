#include "core/analysis/interference.h"
#include "core/analysis/resolution.h"
#include "core/analysis/student.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

/// The repeats of one half on one candidate, and whether their mean is added or taken away.
struct Summand {
    std::vector<double> values;
    double sign = 1;
};

/// With Satterthwaite's degrees of freedom, of which Welch's are the case of two samples.
Estimate sumOfMeans(std::span<const Summand> summands)
{
    Estimate sum;
    double variance = 0;
    double unevenness = 0;
    bool repeated = true;
    for (const auto& [values, sign] : summands) {
        const auto count = static_cast<double>(values.size());
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
        const double degrees = std::max(count - 1, 1.0);
        double own = 0;
        for (const double value : values) {
            own += (value - mean) * (value - mean) / (degrees * count);
        }
        sum.value += sign * mean;
        variance += own;
        unevenness += own * own / degrees;
        repeated = repeated && values.size() > 1;
    }
    if (repeated) {
        const double margin =
            unevenness > 0 ? reachOfInterval(variance * variance / unevenness) * std::sqrt(variance) : 0;
        sum.bounds = {sum.value - margin, sum.value + margin};
    }
    return sum;
}

Estimate asRatio(const Estimate& logarithm)
{
    Estimate ratio{std::exp(logarithm.value)};
    if (logarithm.bounds) {
        ratio.bounds = {std::exp(logarithm.bounds->low), std::exp(logarithm.bounds->high)};
    }
    return ratio;
}

Verdict verdictOn(const Estimate& gap, const Metric& metric, const Exposure& baseline, const Exposure& candidate)
{
    // Each of the two changes may be off by what the instrument resolves.
    if (!gap.bounds || (gap.bounds->low <= 0 && gap.bounds->high >= 0) ||
        std::abs(gap.value) < 2 * resolutionOf(metric.unit())) {
        return Verdict::Unclear;
    }
    const bool wins = (gap.value < 0) == metric.lowerIsBetter();
    const Exposure& better = wins ? candidate : baseline;
    const Exposure& worse = wins ? baseline : candidate;
    const Run& run = baseline.alone->run();
    if (better.beside->isLowerBound(metric) || worse.alone->isLowerBound(metric) || usesNullEngine(run) ||
        isOfLocalDisks(metric, run) || !metric.meansSomething()) {
        return Verdict::Unclear;
    }
    return wins ? Verdict::Better : Verdict::Worse;
}

} // namespace

Contrast contrastOfChanges(const Metric& metric, const Exposure& baseline, const Exposure& candidate)
{
    std::array summands{Summand{candidate.beside->values(metric), 1}, Summand{candidate.alone->values(metric), -1},
                        Summand{baseline.beside->values(metric), -1}, Summand{baseline.alone->values(metric), 1}};
    const bool isStall = metric.unit() == Unit::Percent;
    for (Summand& summand : summands) {
        if (summand.values.empty() || (!isStall && std::ranges::min(summand.values) <= 0)) {
            return {};
        }
        for (double& value : summand.values) {
            value = isStall ? value : std::log(value);
        }
    }
    const Estimate gap = sumOfMeans(summands);
    return {.ratio = isStall ? std::nullopt : std::optional(asRatio(gap)),
            .difference = isStall ? std::optional(gap) : std::nullopt,
            .verdict = verdictOn(gap, metric, baseline, candidate)};
}

} // namespace fg
