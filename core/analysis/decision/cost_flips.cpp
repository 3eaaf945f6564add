#include "core/analysis/decision/cost_flips.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// Sums that are equal on paper can differ in their last bits.
bool same(double one, double other)
{
    return std::abs(one - other) <= 1e-12 * std::max(std::abs(one), std::abs(other));
}

bool cheaper(double one, double other)
{
    return one < other && !same(one, other);
}

/// One candidate's total against one input.
struct Straight {
    std::size_t candidate = 0;
    double atZero = 0;
    double slope = 0;

    [[nodiscard]] double at(double value) const { return atZero + (slope * value); }
};

Amounts costWith(Amounts cost, std::string_view input, double value)
{
    cost.insert_or_assign(std::string(input), value);
    return withCost(std::move(cost));
}

std::vector<std::size_t> rankedAmong(std::span<const Amounts> costs)
{
    std::vector<std::size_t> ranked;
    for (std::size_t place = 0; place < costs.size(); ++place) {
        if (costs[place].contains("total")) {
            ranked.push_back(place);
        }
    }
    return ranked.size() < 2 ? std::vector<std::size_t>() : ranked;
}

std::optional<Flip> flipOf(const Straight& one, const Straight& other, const CostInput& input,
                           std::span<const Straight> all)
{
    // Lines that meet at the end of the input's range tie there, and never change places.
    if (same(one.slope, other.slope) || same(one.atZero, other.atZero)) {
        return std::nullopt;
    }
    const double at = (other.atZero - one.atZero) / (one.slope - other.slope);
    if (at <= 0 || at >= input.most) {
        return std::nullopt;
    }
    const auto [flatter, steeper] = std::ranges::minmax(one, other, {}, &Straight::slope);
    const double total = std::min(one.at(at), other.at(at));
    return Flip{at, steeper.candidate, flatter.candidate,
                std::ranges::none_of(all, [&](const Straight& third) { return cheaper(third.at(at), total); })};
}

Sensitivity sensitivityTo(const CostInput& input, std::optional<std::size_t> owner, std::span<const Amounts> costs,
                          std::span<const std::size_t> ranked)
{
    Sensitivity result{&input, owner, amountIn(costs[owner.value_or(ranked.front())], input.key)};
    std::vector<Straight> totals;
    for (const std::size_t place : ranked) {
        if (owner && place != *owner) {
            totals.push_back({place, costs[place].at("total")});
            continue;
        }
        const Amounts atZero = costWith(costs[place], input.key, 0);
        const Amounts atOne = costWith(costs[place], input.key, 1);
        if (!atOne.contains("total")) {
            result.lacking = lackingFor("total", atOne);
            return result;
        }
        // Line by line, or a small slope would drown in the rounding of a large total.
        double slope = 0;
        for (const CostFigure& line : costLines(atOne)) {
            slope += *amountIn(atOne, line.key) - *amountIn(atZero, line.key);
        }
        totals.push_back({place, atZero.at("total"), slope});
    }
    for (std::size_t one = 0; one < totals.size(); ++one) {
        for (std::size_t other = one + 1; other < totals.size(); ++other) {
            if (const std::optional<Flip> flip = flipOf(totals[one], totals[other], input, totals)) {
                result.flips.push_back(*flip);
            }
        }
    }
    std::ranges::stable_sort(result.flips, {},
                             [&](const Flip& flip) { return std::abs(flip.at - result.now.value_or(0)); });
    return result;
}

} // namespace

std::vector<std::optional<std::size_t>> ranksOf(std::span<const Amounts> costs)
{
    std::vector<std::optional<std::size_t>> ranks(costs.size());
    const std::vector<std::size_t> ranked = rankedAmong(costs);
    for (const std::size_t place : ranked) {
        ranks[place] = 1 + std::ranges::count_if(ranked, [&](std::size_t other) {
                           return cheaper(costs[other].at("total"), costs[place].at("total"));
                       });
    }
    return ranks;
}

std::vector<Sensitivity> sensitivitiesOf(std::span<const Amounts> costs)
{
    std::vector<Sensitivity> all;
    const std::vector<std::size_t> ranked = rankedAmong(costs);
    if (ranked.empty()) {
        return all;
    }
    for (const CostInput& input : costInputs(costs.front())) {
        if (!input.measured.empty()) {
            continue;
        }
        if (input.shared) {
            all.push_back(sensitivityTo(input, std::nullopt, costs, ranked));
            continue;
        }
        for (const std::size_t owner : ranked) {
            all.push_back(sensitivityTo(input, owner, costs, ranked));
        }
    }
    return all;
}

std::optional<double> totalWith(Amounts cost, std::string_view input, double value)
{
    return amountIn(costWith(std::move(cost), input, value), "total");
}

} // namespace fg
