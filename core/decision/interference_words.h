#pragma once

#include "core/analysis/interference.h"

// Interference in sentences, which say no more than the intervals allow.
namespace fg {

/// The same, governed by the first of its metrics in which a loss is proven, so that no finding hides one.
Interference ledByLoss(Interference scenario);
/// The greatest proven loss in the governing metric, as a factor. None if none is proven.
std::optional<double> provenLossIn(const Interference& scenario);
/// The first sentence of the finding, which says who suffers. Empty without a proven loss.
std::string harmIn(const Interference& scenario);
/// Of a scenario with exposures, on the governing metric: who suffers, how much, and whether the candidates differ.
/// It names a neighbour that was held back on a candidate that looks good.
std::string findingOn(const Interference& scenario);
/// The other metrics that are proven worse, and where. Empty if there are none.
std::string otherLossesIn(const Interference& scenario);
/// "On A, read p99 goes from 1.00 ms alone to 4.00 ms in day: reads."
std::string lossText(const Interference& one, const Exposure& exposure);
/// "12% of what it got on B". Empty without a yardstick.
std::string shareText(const Neighbour& neighbour);

} // namespace fg
