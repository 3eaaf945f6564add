#pragma once

#include "core/measure/bisection.h"
#include "core/plan/plan.h"

namespace fg {

/// search.busy and search.most.
std::span<const Setting> searchSettings();

/// The workload must be a search.
Bisection bisectionOf(const Plan& plan, const NamedWorkload& workload);

/// How often a workload runs on each candidate at each scale. For a search, it is the most to expect.
std::size_t runsEach(const Plan& plan, const NamedWorkload& workload);

} // namespace fg
