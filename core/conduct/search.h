#pragma once

#include "core/plan/schedule.h"
#include "core/plan/search.h"
#include "core/store/reader.h"

namespace fg {

/// One trial of a search, as a workload of its own.
NamedWorkload trialOf(const NamedWorkload& search, std::uint64_t gpus);

/// How busy the GPUs were in the complete, unexcluded trials of the search that `planned` is part of: those with its
/// candidate, path, nodes, settings and target, under any name. `runs` are the store's.
Scores scoresOf(const Plan& plan, const PlannedRun& planned, const StoreReader& store, std::span<const Run> runs);

/// Leaves `runs` with so many trials of the search that `planned` is part of. Any new ones follow those of the other
/// candidates at its workload and scale, or else come first.
void setTrialsLeft(std::vector<PlannedRun>& runs, const PlannedRun& planned, std::size_t trials);

} // namespace fg
