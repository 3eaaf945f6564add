#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// at, lasts and recover_within.
std::span<const Setting> faultSettings();

/// Of a [[scenario]]. The plan has its nodes and its interval.
PlannedFault readFault(const Section& scenario, const Plan& plan);

/// The measured time that shows the fault, the recovery, and that the recovery holds.
Duration durationFor(const PlannedFault& fault, Duration interval);

} // namespace fg
