#pragma once

#include "core/plan/plan.h"

namespace fg {

/// What is watched, read and served, with a blank line after it. Empty for a plan that leaves all that at its defaults.
std::string telemetryTables(const Plan& plan);

} // namespace fg
