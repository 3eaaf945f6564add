#pragma once

#include "core/plan/recipe.h"

namespace fg {

struct Preset {
    std::string name;
    std::string help;
    /// A suite has several.
    std::vector<Recipe> recipes;

    [[nodiscard]] bool isSuite() const { return recipes.size() > 1; }
};

/// Those of resources/presets, which are compiled in. Suites come last.
std::span<const Preset> presets();

/// In any letter case. Throws BadInput, which gives the nearest name.
const Preset& presetNamed(std::string_view name, std::span<const Preset> known = presets());

/// As [[workload]] tables that name no preset, and give the same workloads.
std::string asToml(const Preset& preset);

} // namespace fg
