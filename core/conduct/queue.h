#pragma once

#include "core/plan/schedule.h"
#include "core/record/queued_run.h"
#include "core/record/run_label.h"

namespace fg {

/// "small reads · rack · Vendor A · repeat 2".
std::string labelOf(const Plan& plan, const PlannedRun& run);

std::vector<QueuedRun> queueOf(const Plan& plan, std::span<const PlannedRun> runs);

} // namespace fg
