#pragma once

#include "core/plan/outline.h"
#include "core/plan/presets.h"
#include "core/plan/recipe.h"

namespace fg {

/// A workload that can be added to a plan: a preset, a suite, or a bare kind with its defaults.
struct Offer {
    /// "preset" or "kind".
    std::string key;
    std::string name;
    std::string help;
    /// Of a trace, which has nothing to shrink. Empty until the user has chosen one.
    std::optional<std::string> file;
};

/// The suites, or one stage of a pipeline.
struct Shelf {
    std::string title;
    std::string help;
    std::vector<Offer> offers;
};

const std::vector<Shelf>& gallery();

/// Adds the offer as a [[workload]], under a name of its own if its usual one is taken. `shrink` is TOML, or empty.
/// Throws BadInput.
std::string withWorkload(std::string_view text, const Offer& offer, std::string_view shrink = {});

/// What a [[workload]] starts from, before its own settings. None if it names no known preset or kind.
std::vector<Recipe> recipesBehind(const OutlineTable& workload);

} // namespace fg
