#pragma once

#include "core/decision/cost.h"

namespace fg {

/// " over 5 years", or empty.
std::string overPeriod(const CostComparison& cost);
/// "2,400,000 USD", "≥ 2,400,000 USD", or "at least 1,900,000 USD" for the known part of a total that is unknown.
std::string totalText(const CostComparison& cost, const CandidateCost& candidate);
/// "support per year and power in kW".
std::string labelsOf(const std::vector<const CostInput*>& inputs);
/// "+12%", "−4.5%", or for a percentage "+2.1 points". Empty from zero.
std::string changeText(const Sensitivity& sensitivity, const Flip& flip);

/// Who costs least, or why nobody can tell yet.
std::string rankingFinding(const CostComparison& cost);
/// What would change who costs least: the input that is nearest to it in proportion, and that candidate's stall.
/// Empty without a ranking.
std::string flipFinding(const CostComparison& cost);
/// Where the stalls came from. Empty if none is known.
std::string stallOrigin(const CostComparison& cost);
/// Why the stall might not bear the ranking out. Empty if it does.
std::string stallDoubt(const CostComparison& cost);
std::vector<std::string> costGaps(const CostComparison& cost);

} // namespace fg
