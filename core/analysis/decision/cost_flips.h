#pragma once

#include "core/analysis/decision/cost_model.h"

// Candidates are given by their costs, as withCost() makes them, and named by their places among those. One whose total
// is unknown takes no part.
namespace fg {

/// 1 for the cheapest; equal totals share a rank. None where the total is unknown, or is the only one that is known.
std::vector<std::optional<std::size_t>> ranksOf(std::span<const Amounts> costs);

/// A value of one input at which two totals are equal, with all else as it is.
struct Flip {
    double at = 0;
    std::size_t cheaperBelow = 0;
    std::size_t cheaperAbove = 0;
    /// Whether the two are then the cheapest of all.
    bool forFirstPlace = false;
};

struct Sensitivity {
    const CostInput* input = nullptr;
    /// Whose input it is; none for a shared one.
    std::optional<std::size_t> owner;
    std::optional<double> now;
    /// Among the values that the input can take, the nearest first. Empty if the ranking never flips.
    std::vector<Flip> flips;
    /// What is unknown, and would be needed to tell: a price for egress, once there is any.
    std::vector<const CostInput*> lacking;
};

/// One for each shared input, and for each input of each candidate. Empty without a ranking.
std::vector<Sensitivity> sensitivitiesOf(std::span<const Amounts> costs);

/// The total if one input had another value.
std::optional<double> totalWith(Amounts cost, std::string_view input, double value);

} // namespace fg
