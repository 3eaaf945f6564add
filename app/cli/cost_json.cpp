#include "app/cli/cost_json.h"

#include "core/analysis/result.h"
#include "core/decision/cost.h"
#include "core/decision/growth.h"

namespace fg {
namespace {

/// A count without a ".0", as far as a double holds counts.
Json countJson(std::optional<double> count)
{
    return count && *count < 0x1p53 ? Json(static_cast<std::int64_t>(*count)) : orNull(count);
}

Json keysOf(const std::vector<const CostInput*>& inputs)
{
    return listOf(inputs, [](const CostInput* input) { return input->key; });
}

Json inputsJson(const Amounts& amounts, bool shared)
{
    Json json = Json::object();
    for (const CostInput& input : costInputs(amounts)) {
        if (input.shared == shared) {
            json[std::string(input.key)] = orNull(amountIn(amounts, input.key));
        }
    }
    return json;
}

const char* basisOf(const PricedStall& stall)
{
    if (stall.entered) {
        return "entered";
    }
    return stall.ofRealGpus ? "measured" : "emulated";
}

Json stallJson(const PricedStall& stall)
{
    if (!stall.percent) {
        return {};
    }
    return {{"percent", *stall.percent},
            {"basis", basisOf(stall)},
            {"low", stall.interval ? Json(stall.interval->low) : Json()},
            {"high", stall.interval ? Json(stall.interval->high) : Json()},
            {"repeats", stall.repeats},
            {"lower_bound", stall.lowerBound},
            {"extrapolated", stall.extrapolated},
            {"simulated", stall.simulated},
            {"caveats", listOf(stall.caveats, [](const Caveat& caveat) {
                 return Json{{"code", caveat.code}, {"message", caveat.message}};
             })}};
}

Json candidateJson(const CandidateCost& candidate)
{
    Json json{{"candidate", candidate.name}, {"rank", orNull(candidate.rank)}};
    for (const CostFigure& result : costResults(candidate.amounts)) {
        json[std::string(result.key)] = orNull(amountIn(candidate.amounts, result.key));
    }
    json["at_least"] = knownCost(candidate.amounts);
    json["missing"] = keysOf(lackingFor("per_usable_gb", candidate.amounts));
    for (const CostFigure& line : costLines(candidate.amounts)) {
        json["lines"][std::string(line.key)] = orNull(amountIn(candidate.amounts, line.key));
    }
    json["inputs"] = inputsJson(candidate.amounts, false);
    json["stall"] = stallJson(candidate.stall);
    return json;
}

Json sensitivityJson(const CostComparison& cost, const Sensitivity& sensitivity)
{
    return {{"input", sensitivity.input->key},
            {"candidate", sensitivity.owner ? Json(cost.candidates[*sensitivity.owner].name) : Json()},
            {"unit", textOrNull(std::string(sensitivity.input->unit))},
            {"now", orNull(sensitivity.now)},
            {"flips", !sensitivity.lacking.empty()
                          ? Json()
                          : listOf(sensitivity.flips,
                                   [&](const Flip& flip) {
                                       return Json{{"at", flip.at},
                                                   {"cheaper_below", cost.candidates[flip.cheaperBelow].name},
                                                   {"cheaper_above", cost.candidates[flip.cheaperAbove].name},
                                                   {"first_place", flip.forFirstPlace}};
                                   })},
            {"missing", keysOf(sensitivity.lacking)}};
}

Json stallRunsJson(const MatchedSet* set)
{
    if (set == nullptr) {
        return {};
    }
    return {{"workload", set->workload}, {"scale", set->scale}, {"gpus", gpuCount(set->sample())}};
}

Json requestRunsJson(const MatchedSet* set)
{
    return set == nullptr ? Json() : Json{{"workload", set->workload}, {"scale", set->scale}};
}

Json buildJson(const Growth& growth, const GrowthYear& year, const Build& build)
{
    return {{"nodes", countJson(build.nodes)},
            {"nodes_bought", countJson(build.nodesBought)},
            {"stranded_gpus", countJson(build.strandedGpus)},
            {"stranded_bytes", orNull(build.strandedBytes)},
            {"spent", orNull(build.spent)},
            {"cumulative", orNull(build.spentSoFar)},
            {"extrapolated", growth.isExtrapolated(year, build)}};
}

Json yearJson(const Growth& growth, const GrowthYear& year)
{
    Json converged = buildJson(growth, year, year.converged);
    converged["copied_bytes"] = orNull(year.copiedBytes);
    converged["outgrows_node"] = year.outgrowsNode;
    Json disaggregated = buildJson(growth, year, year.disaggregated);
    disaggregated["units"] = countJson(year.disaggregated.units);
    disaggregated["units_bought"] = countJson(year.disaggregated.unitsBought);
    return {{"year", year.year},
            {"gpus", countJson(year.gpus)},
            {"data_bytes", orNull(year.data)},
            {"converged", converged},
            {"disaggregated", disaggregated}};
}

} // namespace

Json costJson(const Grounds& grounds)
{
    const std::optional<CostComparison> cost = costOf(grounds);
    if (!cost) {
        return {};
    }
    return {{"currency", textOrNull(cost->currency)},
            {"inputs", inputsJson(cost->candidates.front().amounts, true)},
            {"stall_runs", stallRunsJson(cost->stallRuns.set)},
            {"read_runs", requestRunsJson(cost->requestRuns.reads)},
            {"write_runs", requestRunsJson(cost->requestRuns.writes)},
            {"candidates", listOf(cost->candidates, candidateJson)},
            {"sensitivities",
             listOf(cost->sensitivities, [&](const Sensitivity& one) { return sensitivityJson(*cost, one); })},
            {"open_orders", listOf(cost->openOrders, [&](const OpenOrder& open) {
                 return Json{{"cheaper", cost->candidates[open.cheaper].name},
                             {"dearer", cost->candidates[open.dearer].name}};
             })}};
}

Json growthJson(const Grounds& grounds)
{
    const std::optional<Growth> growth = growthOf(grounds);
    if (!growth) {
        return {};
    }
    Json inputs = Json::object();
    Json missing = Json::array();
    for (const GrowthInput& input : growth->inputs) {
        inputs[std::string(input.key->name)] = orNull(input.value);
        if (input.isLacking()) {
            missing.push_back(input.key->name);
        }
    }
    return {{"currency", textOrNull(growth->currency)},
            {"inputs", inputs},
            {"missing", missing},
            {"measured", {{"nodes", growth->measuredNodes}, {"gpus", growth->measuredGpus}}},
            {"years", listOf(growth->years, [&](const GrowthYear& year) { return yearJson(*growth, year); })},
            {"crossings", listOf(growth->crossings, [](const Crossing& crossing) {
                 return Json{{"at", crossing.at},
                             {"year", crossing.year},
                             {"cheaper", crossing.convergedBecomesCheaper ? "converged" : "disaggregated"}};
             })}};
}

} // namespace fg
