#pragma once

#include "core/plan/plan.h"

namespace fg {

/// As loadPlan() and parsePlan(), but it need have no workload.
Plan loadPlanToWatch(const std::filesystem::path& file);
Plan parsePlanToWatch(std::string_view text, const std::filesystem::path& file);

} // namespace fg
