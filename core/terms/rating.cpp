#include "core/terms/features.h"
#include "core/terms/own_units.h"
#include "core/terms/tables.h"
#include "core/terms/values.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string title(const Term& rating)
{
    const std::string candidate = rating.text("candidate");
    const std::string feature = rating.text("feature");
    const std::string score = withoutOwnUnit(*termKey(rating, "score"), rating.text("score"));
    return (candidate.empty() ? "" : candidate + ": ") + (feature.empty() ? "new rating" : feature) +
           (score.empty() ? "" : fmt::format(", {} of {}", score, bestScore));
}

} // namespace

const TermTable& ratingTable()
{
    using enum TermType;
    // clang-format off
    static const TermTable table{
        .name = "rating",
        .label = "Rating",
        .help = "Your judgement of one feature of one candidate.",
        .identity = {"candidate", "feature"},
        .keys = {
            {.name = "candidate", .label = "Candidate", .type = Candidate, .help = "Who is rated.", .required = true},
            {.name = "feature", .label = "Feature", .type = TermType::Feature,
             .help = "A suggested feature, or one that you added.", .example = "Snapshots", .required = true},
            {.name = "score", .label = "Score", .type = Number, .help = "From 0, absent, to 5, all that you need.",
             .example = "3", .required = true, .most = bestScore},
            {.name = "note", .label = "Note", .help = "Why, in a few words.", .example = "Per directory"},
        },
        .title = title};
    // clang-format on
    return table;
}

} // namespace fg
