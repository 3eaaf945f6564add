#include "core/decision/cost.h"

#include "core/decision/grounds.h"

#include <algorithm>

namespace fg {
namespace {

/// Growth and fit read the years and the GPUs too, so those alone do not ask for a cost.
bool isAskedFor(const Terms& terms)
{
    const auto isOnlyForCost = [](const auto& value) {
        return value.first != "currency" && value.first != "years" && value.first != "gpus";
    };
    return !termsIn(terms, "quote").empty() || std::ranges::any_of(termIn(terms, "cost").values, isOnlyForCost);
}

/// If it stalls half as much again as the pool, and at least a point more.
std::optional<Standing::WorstNode> stragglerOf(const Grounds& grounds, const StallRuns& runs, const CandidateCost& cost)
{
    if (runs.set == nullptr || cost.stall.entered || !cost.stall.percent) {
        return std::nullopt;
    }
    const double pooled = *cost.stall.percent;
    for (const Standing& standing : grounds.standingsIn(*runs.set)) {
        if (standing.run().candidate == cost.name && standing.run().counts()) {
            const std::optional<Standing::WorstNode> worst = standing.worstNode(*Metric::named("gpu.stall"));
            return worst && worst->value >= std::max(1.5 * pooled, pooled + 1) ? worst : std::nullopt;
        }
    }
    return std::nullopt;
}

CandidateCost candidateCostOf(const Grounds& grounds, const CostComparison& comparison, const std::string& name,
                              bool withBuckets)
{
    const StallRuns& runs = comparison.stallRuns;
    CandidateCost cost{name, costInputsIn(grounds.terms, name, withBuckets), pricedStallOf(grounds, runs, name)};
    if (withBuckets) {
        addRequestRates(grounds, comparison.requestRuns, name, cost.amounts);
    }
    if (cost.stall.percent) {
        cost.amounts["stall"] = *cost.stall.percent;
    }
    cost.amounts = withCost(std::move(cost.amounts));
    cost.worstNode = stragglerOf(grounds, runs, cost);
    if (const std::optional<Estimate::Bounds> stall = cost.stall.interval) {
        const std::optional<double> low = totalWith(cost.amounts, "stall", stall->low);
        const std::optional<double> high = totalWith(cost.amounts, "stall", stall->high);
        if (low && high) {
            cost.totalInterval = {*low, *high};
        }
    }
    return cost;
}

std::vector<OpenOrder> openOrdersAmong(const std::vector<CandidateCost>& candidates)
{
    std::vector<OpenOrder> open;
    for (std::size_t one = 0; one < candidates.size(); ++one) {
        for (std::size_t other = 0; other < candidates.size(); ++other) {
            const CandidateCost& cheaper = candidates[one];
            const CandidateCost& dearer = candidates[other];
            if (!cheaper.rank || !dearer.rank || *cheaper.rank >= *dearer.rank) {
                continue;
            }
            std::optional<double> most = cheaper.totalInterval ? cheaper.totalInterval->high : cheaper.total();
            if (cheaper.isLowerBound()) {
                most = totalWith(cheaper.amounts, "stall", 100);
            }
            if (most > (dearer.totalInterval ? dearer.totalInterval->low : dearer.total())) {
                open.push_back({one, other});
            }
        }
    }
    return open;
}

} // namespace

std::optional<CostComparison> costOf(const Grounds& grounds)
{
    if (!isAskedFor(grounds.terms)) {
        return std::nullopt;
    }
    CostComparison comparison{termIn(grounds.terms, "cost").text("currency"), stallRunsOf(grounds)};
    const bool withBuckets = std::ranges::any_of(grounds.snapshot.candidates, [&](const std::string& name) {
        return grounds.audience.vendor.value_or(name) == name && isBucket(grounds, name);
    });
    if (withBuckets) {
        comparison.requestRuns = requestRunsOf(grounds);
    }
    std::vector<Amounts> costs;
    for (const std::string& name : grounds.snapshot.candidates) {
        if (grounds.audience.vendor.value_or(name) == name) {
            comparison.candidates.push_back(candidateCostOf(grounds, comparison, name, withBuckets));
            costs.push_back(comparison.candidates.back().amounts);
        }
    }
    if (costs.empty()) {
        return std::nullopt;
    }
    const std::vector<std::optional<std::size_t>> ranks = ranksOf(costs);
    for (std::size_t place = 0; place < ranks.size(); ++place) {
        comparison.candidates[place].rank = ranks[place];
    }
    comparison.sensitivities = sensitivitiesOf(costs);
    comparison.openOrders = openOrdersAmong(comparison.candidates);
    return comparison;
}

} // namespace fg
