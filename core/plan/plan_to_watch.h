#pragma once

#include "core/plan/plan.h"

namespace fg {

/// As parsePlan(), but it need have no workload.
Plan parsePlanToWatch(std::string_view text, const std::filesystem::path& file);

} // namespace fg
