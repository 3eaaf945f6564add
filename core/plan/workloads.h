#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// One workload for each [[workload]] table, or for each combination of values where it has lists.
/// `origins` gets the table of each.
std::vector<NamedWorkload> readWorkloads(const std::vector<Section>& sections,
                                         std::vector<const Section*>* origins = nullptr);

} // namespace fg
