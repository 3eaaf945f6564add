#include "app/cli/requirements_json.h"

namespace fg {
namespace {

Json rulingJson(const Requirement& requirement, const std::string& candidate, const Ruling& ruling)
{
    const Judgement& judgement = ruling.judgement;
    return {{"candidate", candidate},
            {"workload", requirement.workload},
            {"metric", requirement.metric ? requirement.metric->name() : requirement.term.text("metric")},
            {"verdict", nameOf(judgement.outcome)},
            {"name", textOrNull(requirement.term.text("name"))},
            {"scale", textOrNull(requirement.scale)},
            {"of", requirement.term.text("of")},
            {"at_most", orNull(requirement.atMost)},
            {"at_least", orNull(requirement.atLeast)},
            {"deciding_workload", ruling.workload},
            {"deciding_scale", textOrNull(ruling.scale)},
            {"value", orNull(judgement.value)},
            {"low", judgement.interval ? Json(judgement.interval->low) : Json()},
            {"high", judgement.interval ? Json(judgement.interval->high) : Json()},
            {"lower_bound", judgement.lowerBound},
            {"repeats", judgement.repeats},
            {"reasons", listOf(judgement.obstacles, [](const Obstacle& obstacle) { return obstacle.code; })},
            {"settle", textOrNull(judgement.settle())},
            {"set", ruling.timing ? Json(nameOf(*ruling.timing)) : Json()},
            {"set_at", requirement.term.setAt},
            {"excluded_runs", ruling.excludedRuns},
            {"simulated", judgement.simulated}};
}

} // namespace

Json requirementsJson(const Scorecard& card)
{
    Json rows = Json::array();
    for (const Scorecard::Line& line : card.lines) {
        for (std::size_t place = 0; place < card.scores.size(); ++place) {
            rows.push_back(rulingJson(line.requirement, card.scores[place].candidate, line.rulings[place]));
        }
    }
    return rows;
}

} // namespace fg
