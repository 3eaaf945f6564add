#pragma once

#include "core/query/snapshot.h"
#include "core/query/views.h"

namespace fg {

/// Empty plots for runs like this one.
Plots plotsFor(const Run& run, bool withWarmup);

/// Adds one candidate's lines, with its runs merged tick by tick.
void addLines(Plots& plots, const Snapshot& snapshot, std::span<const Run* const> runs);

} // namespace fg
