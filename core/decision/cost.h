#pragma once

#include "core/analysis/decision/cost_flips.h"
#include "core/analysis/standing.h"
#include "core/decision/priced_requests.h"
#include "core/decision/priced_stall.h"

namespace fg {

struct CandidateCost {
    std::string name;
    /// Its inputs, lines and results, by the model's keys.
    Amounts amounts;
    PricedStall stall;
    std::optional<std::size_t> rank;
    /// The total at the two ends of the stall's interval.
    std::optional<Estimate::Bounds> totalInterval;
    /// Where one node stalls much more than the pool that is priced.
    std::optional<Standing::WorstNode> worstNode;

    [[nodiscard]] std::optional<double> total() const { return amountIn(amounts, "total"); }
    /// What it costs to buy and to run. None while the total is unknown.
    [[nodiscard]] std::optional<double> withoutStall() const
    {
        return total() ? totalWith(amounts, "stall", 0) : std::nullopt;
    }
    /// Whether the stall, and so the total, can only be higher than it says.
    [[nodiscard]] bool isLowerBound() const { return stall.lowerBound && totalWith(amounts, "stall", 100) > total(); }
};

/// Two candidates, by their places in the comparison, whose stalls leave their order open.
struct OpenOrder {
    std::size_t cheaper = 0;
    std::size_t dearer = 0;
};

struct CostComparison {
    std::string currency;
    StallRuns stallRuns;
    /// In the evaluation's order. A vendor's copy has that vendor alone, and none of the buyer's prices.
    std::vector<CandidateCost> candidates;
    std::vector<Sensitivity> sensitivities;
    std::vector<OpenOrder> openOrders;
    RequestRuns requestRuns;

    /// What tells the inputs and lines that all candidates have.
    [[nodiscard]] const Amounts& model() const { return candidates.front().amounts; }
    [[nodiscard]] std::optional<double> years() const { return amountIn(candidates.front().amounts, "years"); }
};

/// None until someone has entered a quote or a price. It points into `grounds`.
std::optional<CostComparison> costOf(const Grounds& grounds);

} // namespace fg
