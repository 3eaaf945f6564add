#pragma once

#include "core/analysis/interference.h"

// Interference in sentences, which say no more than the intervals allow.
namespace fg {

/// Of a scenario with exposures, on the governing metric: who suffers, how much, and whether the candidates differ.
/// It names a neighbour that was held back on a candidate that looks good.
std::string findingOn(const Interference& scenario);
/// The other metrics that are proven worse. Empty if there are none.
std::string otherLossesIn(const Interference& scenario);
/// "On A, read p99 goes from 1.00 ms alone to 4.00 ms in day: reads."
std::string lossText(const Interference& one, const Exposure& exposure);
/// "12% of what it got on B". Empty without a yardstick.
std::string shareText(const Neighbour& neighbour);

} // namespace fg
