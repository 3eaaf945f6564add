#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// Adds the workloads that [[scenario]] tables make to a plan that has everything else.
void readScenarios(const std::vector<Section>& sections, Plan& plan);

} // namespace fg
