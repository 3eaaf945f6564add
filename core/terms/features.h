#pragma once

#include "core/terms/term.h"

namespace fg {

/// Something that no run measures, and that the user rates for each candidate.
struct Feature {
    std::string name;
    /// "data service" or "operations".
    std::string group;
    double weight = 1;
    /// The id of its [[feature]]; empty for a suggested one that nobody has declared.
    std::string term;
};

inline constexpr double bestScore = 5;

/// The eight suggested ones and those that the terms add, data services first. A [[feature]] with a suggested one's
/// name, in any letter case, takes its place.
std::vector<Feature> featuresOf(const Terms& terms);
/// For TermNames.
std::vector<std::string> featureNames(const Terms& terms);

} // namespace fg
