#include "app/cli/failure_json.h"
#include "app/cli/gpu_paths_json.h"
#include "app/cli/interference_json.h"
#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "app/cli/requirements_json.h"
#include "app/cli/scaling_json.h"
#include "app/cli/staging_output.h"
#include "core/decision/grounds.h"

namespace fg {
namespace {

void addEstimate(Json& row, const std::optional<Estimate>& estimate, const char* value, const char* low,
                 const char* high)
{
    row[value] = estimate ? Json(estimate->value) : Json();
    row[low] = estimate && estimate->bounds ? Json(estimate->bounds->low) : Json();
    row[high] = estimate && estimate->bounds ? Json(estimate->bounds->high) : Json();
}

Json rowJson(const ComparisonRow& row)
{
    Json json{{"workload", row.workload},
              {"scale", row.scale},
              {"metric", row.metric},
              {"baseline", row.baseline},
              {"candidate", row.candidate}};
    addEstimate(json, row.contrast.ratio, "ratio", "low", "high");
    json["verdict"] = nameOf(row.contrast.verdict);
    addEstimate(json, row.contrast.difference, "difference", "difference_low", "difference_high");
    json.update({{"baseline_value", orNull(row.baselineValue)},
                 {"value", orNull(row.value)},
                 {"baseline_lower_bound", row.contrast.baselineIsLowerBound},
                 {"lower_bound", row.contrast.candidateIsLowerBound},
                 {"few_samples", row.fewSamples},
                 {"simulated", row.simulated},
                 {"imported", row.imported},
                 {"fingerprint", row.fingerprint}});
    return json;
}

Json spreadJson(const Spread& spread)
{
    return {{"pooled", spread.pooled}, {"least", spread.least}, {"most", spread.most}};
}

Json curveJson(const Curve& curve, std::span<const std::string> values)
{
    const auto pointJson = [&](const CurvePoint& point) {
        return Json{
            {"value", values[point.value]},
            {"repeats", point.repeats},
            {"bytes_per_s", point.throughputUnit == Unit::BytesPerSecond ? spreadJson(point.throughput) : Json()},
            {"iops", spreadJson(point.iops)},
            {"p99_ns", spreadJson(point.p99)},
            {"mean_ns", point.meanLatency},
            {"few_samples", point.fewSamples},
            {"lower_bound", point.lowerBound}};
    };
    const Knee& knee = curve.knee;
    const auto valueAt = [&](std::size_t point, bool known) {
        return known ? Json(values[curve.points.at(point).value]) : Json();
    };
    return {{"candidate", curve.candidate},
            {"simulated", curve.simulated},
            {"knee",
             {{"state", nameOf(knee.state)},
              {"value", valueAt(knee.point, knee.state == Knee::State::Found)},
              {"from", valueAt(knee.from, knee.sought())},
              {"to", valueAt(knee.to, knee.sought())}}},
            {"points", listOf(curve.points, pointJson)}};
}

Json sweepJson(const SweepView& view)
{
    return {{"workload", view.name},
            {"scale", view.choice.scale},
            {"key", view.figure.key},
            {"values", view.figure.values},
            {"operation", view.operation},
            {"matched", view.summary.matched},
            {"finding", view.summary.finding},
            {"curves", listOf(view.curves, [&](const Curve& curve) { return curveJson(curve, view.figure.values); })}};
}

Json capacityJson(const Capacity& capacity, const Card& card, std::size_t nodes)
{
    const auto trialJson = [](const Scores::value_type& count) {
        return Json{{"gpus", count.first},
                    {"busy_percent", meanOf(count.second)},
                    {"repeats", listOf(count.second, [](const auto& repeat) { return repeat.second; })}};
    };
    const auto caveatJson = [](const Caveat& caveat) {
        return Json{{"code", caveat.code}, {"message", caveat.message}};
    };
    const Bisection::Bracket& bracket = capacity.bracket;
    const auto ifTried = [&](std::uint64_t gpus) { return capacity.scores.empty() ? Json() : Json(gpus); };
    return {{"candidate", capacity.candidate},
            {"simulated", capacity.simulated},
            {"state", nameOf(capacity.state())},
            {"gpus", ifTried(bracket.low)},
            {"gpus_in_all", ifTried(bracket.low * nodes)},
            {"too_many", orNull(bracket.high)},
            {"clear", bracket.isClear()},
            {"from", ifTried(bracket.atWorst)},
            {"to", ifTried(bracket.atBest)},
            {"answer", capacity.answer()},
            {"trials", listOf(capacity.scores, trialJson)},
            {"caveats", listOf(card.caveats, caveatJson)}};
}

Json searchJson(const SearchView& view)
{
    Json answers = Json::array();
    for (std::size_t place = 0; place < view.capacities.size(); ++place) {
        answers.push_back(capacityJson(view.capacities[place], view.summary.cards.at(place), view.choice.nodes));
    }
    return {{"workload", view.name},     {"scale", view.choice.scale},      {"node_count", view.choice.nodes},
            {"busy_percent", view.busy}, {"matched", view.summary.matched}, {"finding", view.summary.finding},
            {"answers", answers}};
}

Json scenariosJson(const Snapshot& snapshot)
{
    Json rows = interferenceJson(snapshot);
    const Json failures = failureJson(snapshot);
    rows.insert(rows.end(), failures.begin(), failures.end());
    return rows;
}

} // namespace

std::string comparisonJson(const ComparisonReport& comparison, std::span<const SweepView> sweeps,
                           std::span<const SearchView> searches, std::span<const StagingRow> staging,
                           const Scorecard& requirements, const Grounds& grounds)
{
    const auto unmatchedJson = [](const Unmatched& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidates", each.candidates},
                    {"differences", each.differences}};
    };
    const auto doubtJson = [](const ComparisonReport::Doubt& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidate", each.candidate},
                    {"code", each.caveat.code},
                    {"message", each.caveat.message}};
    };
    return print({{"comparisons", listOf(comparison.rows, rowJson)},
                  {"caveats", listOf(comparison.caveats, doubtJson)},
                  {"unmatched", listOf(comparison.unmatched, unmatchedJson)},
                  {"sweeps", listOf(sweeps, sweepJson)},
                  {"searches", listOf(searches, searchJson)},
                  {"staging", listOf(staging, stagingJson)},
                  {"scaling", scalingJson(grounds)},
                  {"engines", enginesJson(grounds)},
                  {"scenarios", scenariosJson(grounds.snapshot)},
                  {"requirements", requirementsJson(requirements)}});
}

} // namespace fg
