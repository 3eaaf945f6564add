#pragma once

#include "core/analysis/decision/requirement_scope.h"
#include "core/query/snapshot.h"
#include "core/query/views.h"

namespace fg {

/// Reads each set's standings once, and keeps them for as long as it lives. The snapshot must outlive it.
StandingsOf standingsFrom(const Snapshot& snapshot);

/// Gives each complete card the verdicts of the requirements on these sets: one, or the values of a sweep.
void addCompliance(std::span<Card> cards, const Snapshot& snapshot, const Terms& terms,
                   std::span<const std::string> keys, const StandingsOf& standingsOf);

void addLimits(Plots& plots, const Terms& terms, const MatchedSet& set);

} // namespace fg
