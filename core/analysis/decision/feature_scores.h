#pragma once

#include "core/terms/features.h"

namespace fg {

struct FeatureRating {
    std::optional<double> score;
    std::string note;
    /// The id of its term, or empty.
    std::string term;
};

/// One candidate's ratings, and their weighted mean from 0 to 5.
struct FeatureScore {
    std::string candidate;
    /// One for each feature.
    std::vector<FeatureRating> ratings;
    /// The features that have a weight and no rating.
    std::vector<std::string> unrated;
    /// Were all of those rated 0, and 5. None if nothing has a weight.
    std::optional<double> least;
    std::optional<double> most;

    [[nodiscard]] std::optional<double> score() const { return unrated.empty() ? least : std::nullopt; }
};

FeatureScore featureScoreOf(const std::string& candidate, std::span<const Feature> features, const Terms& terms);

} // namespace fg
