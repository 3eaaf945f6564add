#include "core/analysis/leader.h"

#include <algorithm>

namespace fg {

std::vector<const Standing*> rankedOn(const Metric& metric, std::span<const Standing> standings)
{
    std::vector<const Standing*> ranked;
    for (const Standing& standing : standings) {
        if (standing.run().counts() && metric.of(standing.pooled)) {
            ranked.push_back(&standing);
        }
    }
    std::ranges::stable_sort(ranked, {}, [&](const Standing* each) {
        return metric.of(each->pooled).value_or(0) * (metric.lowerIsBetter() ? 1 : -1);
    });
    return ranked;
}

const Standing* clearLeaderOn(const Metric& metric, std::span<const Standing> standings)
{
    const std::vector<const Standing*> ranked = rankedOn(metric, standings);
    const auto isBeaten = [&](const Standing* other) {
        return contrast(metric, *other, *ranked.front()).verdict == Verdict::Better;
    };
    return ranked.size() > 1 && std::all_of(ranked.begin() + 1, ranked.end(), isBeaten) ? ranked.front() : nullptr;
}

} // namespace fg
