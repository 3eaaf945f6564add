#pragma once

#include "core/plan/presets.h"
#include "core/plan/section.h"

namespace fg {

/// Every key that a workload's table can have, whatever its kind.
std::vector<std::string_view> workloadKeys();

std::string tooManyWorkloads(std::size_t count);

/// One recipe, or one for each member of a suite. `section` has dotted keys, and may have `otherKeys` too.
std::vector<Recipe> readRecipes(const Section& section, std::span<const Preset> known,
                                std::span<const std::string_view> otherKeys = {});

} // namespace fg
