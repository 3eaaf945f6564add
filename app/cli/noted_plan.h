#pragma once

#include "core/plan/plan.h"

namespace fg {

/// Loads a plan, and prints its inventories' notes on standard error.
Plan loadPlanWithNotes(const std::filesystem::path& file);

} // namespace fg
