#pragma once

#include "core/plan/plan.h"

namespace fg {

/// What was left out of a sound plan's inventories, or had to be settled, as lines of "FILE: sentence".
std::vector<std::string> inventoryNotes(const Plan& plan, const std::filesystem::path& planFile);

} // namespace fg
