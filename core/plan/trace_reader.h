#pragma once

#include "core/plan/plan.h"
#include "core/plan/recipe.h"
#include "core/plan/section.h"

namespace fg {

/// Reads the file that a trace's recipe names, and puts its facts in the name's place. Null for other kinds.
std::shared_ptr<const PlannedTrace> readTraceOf(const Section& section, Recipe& recipe);
/// With the `duration` of a trace that is replayed once.
WorkloadSettings withOwnDuration(WorkloadSettings settings);
/// Refuses a scale at which a node would have more of a trace's ranks than it can take.
void requireNodesForTraces(const Section& run, const Plan& plan);

} // namespace fg
