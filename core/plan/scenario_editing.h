#pragma once

#include "core/plan/plan.h"
#include "core/plan/ready_scenarios.h"

#include <string>
#include <vector>

namespace fg {

/// The names of those that a scenario can measure.
std::vector<std::string> workloadsForScenarios(const Plan& plan);

// Both add a [[scenario]] to a plan's text, under a name that is still free. They throw BadInput.

/// It is shrunk as much as the plan's first workload.
std::string withScenario(std::string_view text, const ReadyScenario& ready);
/// "interference" or "failure", on the first of `workloads`, and beside the last.
std::string withScenario(std::string_view text, std::string_view kind, const std::vector<std::string>& workloads);

} // namespace fg
