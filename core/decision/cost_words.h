#pragma once

#include "core/decision/cost.h"

namespace fg {

/// The report's first page is brief, and has three figures of a sum that rests on an extrapolated stall.
enum class Detail : std::uint8_t { Full, Brief };

std::string sumText(const CostComparison& cost, double amount, Detail detail);
/// " over 5 years", or empty.
std::string overPeriod(const CostComparison& cost);
/// "2,400,000 USD", "≥ 2,400,000 USD", or "at least 1,900,000 USD" for the known part of a total that is unknown.
std::string totalText(const CostComparison& cost, const CandidateCost& candidate, Detail detail = Detail::Full);
/// "support per year and power in kW".
std::string labelsOf(const std::vector<const CostInput*>& inputs);
/// "+12%", "−4.5%", or for a percentage "+2.1 points". Empty from zero.
std::string changeText(const Sensitivity& sensitivity, const Flip& flip);
/// Rounded away from the present value, so that the flip has happened beyond it. GPUs are whole.
double roundedFlip(const Sensitivity& sensitivity, const Flip& flip);

/// Who costs least and whether that is open, or why nobody can tell yet.
std::string rankingFinding(const CostComparison& cost, Detail detail);
/// Who costs least without the stall, and at which stall with it. Empty if that is the same candidate.
std::string stallDecidesFinding(const CostComparison& cost, Detail detail);
/// What would change who costs least: the input that is nearest to it in proportion, and that candidate's stall.
/// Empty without a ranking.
std::string flipFinding(const CostComparison& cost);
/// Where the stalls came from. Empty if none is known.
std::string stallOrigin(const CostComparison& cost, Detail detail);
/// What the stall of each node that lags would cost. Empty without one.
std::string worstNodeDoubt(const CostComparison& cost);
/// Who else could cost least, for the report's reasons for doubt. Empty if nobody.
std::string firstPlaceDoubt(const CostComparison& cost);
/// Why the stall might not bear the ranking out. Empty if it does.
std::string stallDoubt(const CostComparison& cost);
std::vector<std::string> costGaps(const CostComparison& cost);

} // namespace fg
