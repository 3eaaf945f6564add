#pragma once

#include "core/analysis/decision/formula.h"
#include "core/terms/term.h"

#include <limits>

namespace fg {

/// The unit of money, whatever the currency.
inline constexpr std::string_view moneyUnit = "money";

struct CostInput {
    /// A key of [cost] where it is shared by all candidates, and else of [[quote]].
    std::string_view key;
    bool shared = false;
    /// What formulas take it in, and how many of the term's own units make one.
    std::string_view unit;
    double termUnits = 1;
    double most = std::numeric_limits<double>::infinity();
    /// The label of one that runs give, and that no term has.
    std::string_view measured;

    [[nodiscard]] std::string_view label() const;
};

struct CostFigure {
    std::string_view key;
    std::string_view label;
    /// Of inputs, and of the figures before it.
    std::string_view formula;
    std::string_view unit = moneyUnit;
    /// In a picture, which can tell only so many apart: what it is added to. Empty for a part of its own.
    std::string_view part;
};

/// Among the amounts of every candidate, if any is a bucket. The model then has their requests and egress too.
inline constexpr std::string_view withBucketsKey = "with_buckets";

// What the model of these amounts consists of.

std::span<const CostInput> costInputs(const Amounts& cost = {});
const CostInput& costInput(std::string_view key);
/// What adds up to the total. Each is a product in which no input comes twice, so the total is a straight line in each.
std::span<const CostFigure> costLines(const Amounts& cost = {});
/// The total, and what follows from it.
std::span<const CostFigure> costResults(const Amounts& cost = {});

/// What the terms give of one candidate's inputs, the shared ones included.
Amounts costInputsIn(const Terms& terms, std::string_view candidate, bool withBuckets = false);
/// With every line and result that the inputs allow.
Amounts withCost(Amounts inputs);
/// The sum of the lines that are known, which the total cannot be under.
double knownCost(const Amounts& cost);
/// The inputs for lack of which a figure is unknown, in their order.
std::vector<const CostInput*> lackingFor(std::string_view figure, const Amounts& cost);

} // namespace fg
