#pragma once

#include "core/analysis/decision/requirement_scope.h"
#include "core/query/overview.h"
#include "core/query/snapshot.h"

namespace fg {

/// Adds each candidate's unproven requirements and untested claims, which only more runs can settle. `shortfalls`
/// begins with one for each of the snapshot's candidates.
void addOpenQuestions(std::span<Shortfall> shortfalls, const Snapshot& snapshot, const Terms& terms,
                      const StandingsOf& standingsOf);

} // namespace fg
