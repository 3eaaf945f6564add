#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// Takes [telemetry] and each [[endpoint]] into a plan that has its nodes and candidates.
void readTelemetry(const Section& top, Plan& plan);

} // namespace fg
