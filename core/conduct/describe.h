#pragma once

#include "core/plan/schedule.h"
#include "core/record/run.h"

namespace fg {

/// The record that a planned run starts from: all that is known before any node is asked.
Run describeRun(const Plan& plan, const PlannedRun& planned);

} // namespace fg
