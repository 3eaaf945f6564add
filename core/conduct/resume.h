#pragma once

#include "core/plan/schedule.h"
#include "core/record/run.h"

namespace fg {

/// The plan's runs, in order, for which `stored` has no complete, unexcluded run with the same candidate, path,
/// fingerprint, nodes and repeat. One stored run stands for one planned run.
std::vector<PlannedRun> runsStillToDo(const Plan& plan, std::span<const Run> stored);

} // namespace fg
