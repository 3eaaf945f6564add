#pragma once

#include "core/conduct/conduct.h"
#include "core/plan/schedule.h"

namespace fg {

/// Each node has checked each workload against its local disk. The workloads of a mix, and nodes that share that disk,
/// must fit together; the findings of those that do not get a problem.
void checkLocalSpace(const Plan& plan, std::span<const PlannedRun> runs, std::span<Finding> findings);

} // namespace fg
