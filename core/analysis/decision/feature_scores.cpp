#include "core/analysis/decision/feature_scores.h"

#include "core/measure/text.h"

namespace fg {
namespace {

FeatureRating ratingOf(const std::string& candidate, const Feature& feature, std::span<const Term* const> ratings)
{
    for (const Term* rating : ratings) {
        if (rating->text("candidate") == candidate && lowerCase(rating->text("feature")) == lowerCase(feature.name)) {
            return {rating->number("score"), rating->text("note"), rating->id};
        }
    }
    return {};
}

} // namespace

FeatureScore featureScoreOf(const std::string& candidate, std::span<const Feature> features, const Terms& terms)
{
    const std::vector<const Term*> ratings = termsIn(terms, "rating");
    FeatureScore score{.candidate = candidate};
    double weights = 0;
    double earned = 0;
    double open = 0;
    for (const Feature& feature : features) {
        const FeatureRating& rating = score.ratings.emplace_back(ratingOf(candidate, feature, ratings));
        weights += feature.weight;
        if (rating.score) {
            earned += feature.weight * *rating.score;
        } else if (feature.weight > 0) {
            open += feature.weight * bestScore;
            score.unrated.push_back(feature.name);
        }
    }
    if (weights > 0) {
        score.least = earned / weights;
        score.most = (earned + open) / weights;
    }
    return score;
}

} // namespace fg
