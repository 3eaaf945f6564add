#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// One workload for each [[workload]] table, or for each combination of values where it has lists.
std::vector<NamedWorkload> readWorkloads(const std::vector<Section>& sections);

} // namespace fg
