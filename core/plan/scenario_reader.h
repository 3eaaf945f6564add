#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// Adds the workloads that [[scenario]] tables make to a plan that has everything else.
/// `origins` gets the table of each.
void readScenarios(const std::vector<Section>& sections, Plan& plan, std::vector<const Section*>& origins);

} // namespace fg
