#include "app/cli/decide_json.h"

#include "app/cli/cost_json.h"
#include "app/cli/json_parts.h"
#include "app/cli/requirements_json.h"
#include "core/analysis/decision/network.h"
#include "core/analysis/decision/procurement.h"
#include "core/decision/claims.h"
#include "core/decision/fit.h"
#include "core/decision/requirements.h"
#include "core/decision/subjects.h"
#include "core/measure/text.h"
#include "core/query/tested_system.h"

#include <array>

namespace fg {
namespace {

/// 32, where a double would print as 32.0.
Json wholeOrNull(std::optional<double> count)
{
    return count && *count < 9e18 ? Json(std::llround(*count)) : orNull(count);
}

Json figureJson(const ClaimedFigure& figure)
{
    return {{"claimed", figure.claimed},
            {"measured", orNull(figure.measured)},
            {"low", figure.interval ? Json(figure.interval->low) : Json()},
            {"high", figure.interval ? Json(figure.interval->high) : Json()},
            {"lower_bound", figure.lowerBound},
            {"verdict", replaceAll(nameOf(figure.outcome), " ", "_")},
            {"why", textOrNull(figure.why)}};
}

Json conditionsJson(const Claim& claim)
{
    const ClaimedLoad& load = claim.load;
    return {{"block_bytes", wholeOrNull(load.blockSize)},
            {"read_percent", orNull(load.readPercent)},
            {"pattern", textOrNull(load.pattern)},
            {"queue_depth", wholeOrNull(load.queueDepth)},
            {"workers", wholeOrNull(load.workers)},
            {"clients", wholeOrNull(load.clients)},
            {"cache", textOrNull(load.cache)},
            {"link_bytes_per_s", orNull(claim.link)},
            {"links", claim.link ? wholeOrNull(claim.links) : Json()}};
}

Json trialJson(const CheckedClaim::Trial& trial)
{
    return {{"workload", trial.workload}, {"scale", trial.scale},         {"nodes", trial.nodes},
            {"runs", trial.runs},         {"simulated", trial.simulated}, {"differences", trial.differences}};
}

Json claimJson(const CheckedClaim& checked)
{
    const Claim& claim = checked.claim;
    Json json{{"candidate", claim.candidate}, {"name", claim.name}, {"source", textOrNull(claim.source)}};
    for (const auto& [name, key] :
         {std::pair{"iops", "iops"}, std::pair{"throughput", "bytes_per_s"}, std::pair{"latency", "latency_ns"}}) {
        const auto figure = std::ranges::find(checked.figures, name, &ClaimedFigure::name);
        json[key] = figure == checked.figures.end() ? Json() : figureJson(*figure);
    }
    json["statistic"] = textOrNull(claim.statistic);
    json["conditions"] = conditionsJson(claim);
    json["measured_by"] = checked.trial ? trialJson(*checked.trial) : Json();
    json["questions"] = listOf(checked.questions, [](const ClaimQuestion& each) {
        return Json{{"code", each.code}, {"answered", each.answered}, {"why", each.why}};
    });
    json["contradictions"] = listOf(checked.contradictions, [](const Contradiction& each) {
        return Json{{"code", each.code}, {"message", each.message}};
    });
    return json;
}

void addClaims(Json& json, const Grounds& grounds)
{
    const CheckedClaims checked = checkClaims(grounds);
    json["claims"] = listOf(checked.claims, claimJson);
    json["spec_sheets"] = listOf(checked.sheets, [](const SpecSheet& sheet) {
        return Json{{"candidate", sheet.candidate},
                    {"iops", orNull(sheet.iops)},
                    {"bytes_per_s", orNull(sheet.throughput)},
                    {"latency_ns", orNull(sheet.latency)},
                    {"statistic", textOrNull(sheet.statistic)},
                    {"nonstandard_index", orNull(sheet.index())}};
    });
}

Json workloadJson(const WorkloadFit& fit)
{
    return {{"workload", fit.workload},
            {"scale", fit.scale},
            {"nodes", fit.nodes},
            {"metric", fit.metric},
            {"best", fit.clear ? Json(fit.leader) : Json()},
            {"leader", fit.leader},
            {"value", fit.value},
            {"unranked", fit.unranked},
            {"caveats", fit.caveats},
            {"simulated", fit.simulated},
            {"finding", fit.finding}};
}

Json stageJson(const StageFit& stage)
{
    const Placement placement = stage.advice.placement;
    return {{"stage", stage.kind},
            {"workloads", listOf(stage.workloads, workloadJson)},
            {"advice", placement == Placement::Unknown ? Json() : Json(nameOf(placement))},
            {"reasons", stage.advice.reasons}};
}

Json scoreJson(const FeatureScore& score, std::span<const Feature> features)
{
    Json ratings = Json::object();
    for (std::size_t index = 0; index < features.size(); ++index) {
        ratings[features[index].name] = orNull(score.ratings[index].score);
    }
    return {{"candidate", score.candidate}, {"ratings", ratings},         {"score", orNull(score.score())},
            {"least", orNull(score.least)}, {"most", orNull(score.most)}, {"unrated", score.unrated}};
}

void addFit(Json& json, const Grounds& grounds)
{
    const PipelineFit fit = fitOf(grounds);
    json["fit"] = {{"nodes", wholeOrNull(fit.cluster.nodes)},
                   {"data_bytes", orNull(fit.cluster.data)},
                   {"node_capacity_bytes", orNull(fit.cluster.nodeCapacity)},
                   {"missing", fit.cluster.missing},
                   {"stages", listOf(fit.stages, stageJson)}};
    const FeatureTable table = featureTableOf(grounds);
    const auto featureJson = [](const Feature& each) {
        return Json{{"name", each.name}, {"group", each.group}, {"weight", each.weight}};
    };
    json["features"] = {
        {"weights", listOf(table.features, featureJson)},
        {"scores", listOf(table.scores, [&](const FeatureScore& score) { return scoreJson(score, table.features); })}};
}

void addBrief(Json& json, const Grounds& grounds)
{
    json["brief"] = listOf(subjectsOf(grounds), [&](const std::string& candidate) {
        const Procurement brief = procurementOf(candidate, grounds.terms, grounds.snapshot.runs);
        Json own{{"candidate", candidate}};
        for (const BriefPair& pair : brief.pairs) {
            own[std::string(pair.key)] = {{"tested", textOrNull(pair.tested)},
                                          {"quoted", textOrNull(pair.quoted)},
                                          {"from_runs", pair.fromRuns},
                                          {"differs", orNull(pair.differs)}};
        }
        for (const BriefAnswer& answer : brief.answers) {
            own[std::string(answer.key)] = textOrNull(answer.text);
        }
        for (const BriefAnswer& item : testedSystemOf(grounds.snapshot, candidate)) {
            own["measured"][std::string(item.key)] = textOrNull(item.text);
        }
        own["questions"] = brief.questions;
        return own;
    });
}

void addNetwork(Json& json, const Grounds& grounds)
{
    const NetworkNeed need = networkNeedOf(networkInputsOf(grounds.terms));
    json["network"] = {{"nodes", wholeOrNull(need.nodes)},
                       {"read_bytes_per_s", orNull(need.read)},
                       {"write_bytes_per_s", orNull(need.write)},
                       {"mean_write_bytes_per_s", orNull(need.meanWrite)},
                       {"total_bytes_per_s", orNull(need.total)},
                       {"node_bytes_per_s", orNull(need.perNode)},
                       {"adapters_per_node", wholeOrNull(need.adaptersPerNode)},
                       {"uplinks", wholeOrNull(need.uplinks)},
                       {"missing", need.missing}};
}

struct Part {
    std::string_view topic;
    void (*add)(Json&, const Grounds&);
};

constexpr std::array parts{
    Part{"requirements",
         [](Json& json, const Grounds& grounds) { json["requirements"] = requirementsJson(scorecardOf(grounds)); }},
    Part{"claims", addClaims},
    Part{"cost", [](Json& json, const Grounds& grounds) { json["cost"] = costJson(grounds); }},
    Part{"growth", [](Json& json, const Grounds& grounds) { json["growth"] = growthJson(grounds); }},
    Part{"fit", addFit},
    Part{"brief", addBrief},
    Part{"network", addNetwork},
};

} // namespace

std::string decisionJson(const Grounds& grounds, std::span<const TopicKind> kinds)
{
    Json json = Json::object();
    Json findings = Json::object();
    Json gaps = Json::object();
    for (const TopicKind& kind : kinds) {
        if (const auto* part = std::ranges::find(parts, kind.name, &Part::topic); part != parts.end()) {
            part->add(json, grounds);
        }
        const Topic topic = kind.of(grounds);
        findings[std::string(kind.name)] = topic.findings;
        gaps[std::string(kind.name)] = topic.gaps;
    }
    json["findings"] = std::move(findings);
    json["gaps"] = std::move(gaps);
    return print(json);
}

} // namespace fg
