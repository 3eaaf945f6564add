#pragma once

#include "core/report/material.h"

// The stragglers that weigh on a result: they do twice as badly as the pool on the governing metric, or hold up their
// job.
namespace fg {

/// Of the node that lags furthest. Empty if none does.
std::string laggardText(const Matchup& matchup);
/// Whose figure that node weighs on, and whether it lags on the others too. Empty with nothing to compare.
std::string laggardDoubt(const Subject& subject);

} // namespace fg
