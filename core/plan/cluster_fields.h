#pragma once

#include "core/plan/fields.h"

namespace fg {

/// Those that its `by` has a use for.
std::vector<Field> reachFields(const OutlineTable& reach);
/// For a [[node]] that is reached otherwise.
std::vector<Field> ownReachFields();
/// Those of its kind. `workloads` are offered as choices.
std::vector<Field> scenarioFields(const OutlineTable& scenario, const std::vector<std::string>& workloads);

} // namespace fg
