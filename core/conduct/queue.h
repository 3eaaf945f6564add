#pragma once

#include "core/plan/schedule.h"
#include "core/record/queued_run.h"
#include "core/record/run.h"

namespace fg {

/// "small reads · rack · Vendor A · repeat 2". A stored mix goes by its members' names, as it has not kept its own.
std::string labelOf(const Plan& plan, const PlannedRun& run);
std::string labelOf(const Run& run);

std::vector<QueuedRun> queueOf(const Plan& plan, std::span<const PlannedRun> runs);

} // namespace fg
