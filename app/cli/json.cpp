#include "app/cli/json.h"

#include "core/plan/schedule.h"

#include <nlohmann/json.hpp>

namespace fg {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

template <class Items, class Convert>
Json listOf(const Items& items, Convert convert)
{
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(convert(item));
    }
    return list;
}

std::string print(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json latencyJson(const Histogram& histogram)
{
    Json latency;
    for (const auto& [name, percent] : {std::pair{"p50", 50.0},
                                        {"p90", 90.0},
                                        {"p95", 95.0},
                                        {"p99", 99.0},
                                        {"p99.5", 99.5},
                                        {"p99.9", 99.9},
                                        {"p99.99", 99.99},
                                        {"max", 100.0}}) {
        const std::optional<Duration> value = histogram.percentile(percent);
        latency[name] = value ? Json(value->count()) : Json();
    }
    latency["mean"] = orNull(histogram.mean());
    return latency;
}

Json opsJson(const Interval& interval)
{
    Json ops = Json::object();
    for (const auto& [name, tally] : interval.ops) {
        ops[name] = {{"count", tally.count},
                     {"bytes", tally.bytes},
                     {"errors", tally.errors},
                     {"unfinished", tally.unfinished},
                     {"iops", orNull(valueOf(name + ".iops", interval))},
                     {"bytes_per_s", orNull(valueOf(name + ".throughput", interval))},
                     {"latency_ns", latencyJson(tally.latency)},
                     {"service_ns", tally.service.count() > 0 ? latencyJson(tally.service) : Json()},
                     {"few_samples", Json::array()},
                     {"lower_bounds", Json::array()}};
    }
    for (const Metric& metric : Metric::allIn(interval)) {
        if (metric.hasFewSamples(interval)) {
            ops[metric.operation()]["few_samples"].push_back(metric.statistic());
        }
        if (metric.isLowerBound(interval)) {
            ops[metric.operation()]["lower_bounds"].push_back(metric.statistic());
        }
    }
    return ops;
}

Json gpuJson(std::size_t count, const Interval& interval)
{
    if (count == 0) {
        return {};
    }
    return {{"count", count}, {"stall_percent", orNull(valueOf("gpu.stall", interval))}, {"basis", "emulated"}};
}

Json nodesJson(const Result& result)
{
    Json nodes = Json::array();
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        const RunNode& node = result.run.nodes[index];
        const Interval& own = result.nodes[index];
        nodes.push_back({{"host", node.host},
                         {"rack", textOrNull(node.rack)},
                         {"engine", textOrNull(node.fact(fact::engine))},
                         {"ops", opsJson(own)},
                         {"gpu", gpuJson(gpuCount(result.run) / result.nodes.size(), own)},
                         {"longest_gap_ns", own.flow.longestGap.count()},
                         {"facts", node.facts}});
    }
    return nodes;
}

Json runJson(const Result& result)
{
    const Run& run = result.run;
    return {{"id", run.id},
            {"uuid", run.uuid},
            {"candidate", run.candidate},
            {"workload", run.lead().workload},
            {"scale", run.scale},
            {"repeat", run.repeat},
            {"source", run.source},
            {"simulated", run.simulated()},
            {"state", nameOf(run.state)},
            {"error", textOrNull(run.error)},
            {"excluded", orNull(run.exclusion)},
            {"fingerprint", run.fingerprint},
            {"started_at", run.startedAt},
            {"seconds", toSeconds(result.pooled.length)},
            {"kind", run.lead().kind},
            {"path", run.lead().path},
            {"settings", run.lead().settings},
            {"governing_metric", run.lead().governingMetric},
            {"cache",
             {{"state", run.lead().setting("cache")},
              {"resident_percent", orNull(cachedPercent(run))},
              {"note", cacheNote(run)}}},
            {"ops", opsJson(result.pooled)},
            {"gpu", gpuJson(gpuCount(run), result.pooled)},
            {"caveats",
             listOf(caveatsOf(result),
                    [](const Caveat& caveat) { return Json{{"code", caveat.code}, {"message", caveat.message}}; })},
            {"nodes", nodesJson(result)}};
}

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
                 {"few_samples", row.fewSamples},
                 {"simulated", row.simulated},
                 {"fingerprint", row.fingerprint}});
    return json;
}

} // namespace

std::string planJson(const Plan& plan)
{
    const std::vector<PlannedRun> runs = schedule(plan);
    const auto nodeJson = [](const Node& node) {
        return Json{{"host", node.host}, {"rack", textOrNull(node.rack)}, {"role", nameOf(node.role)}};
    };
    const auto workloadJson = [](const NamedWorkload& workload) {
        return Json{
            {"name", workload.name}, {"kind", workload.settings.kind().name}, {"settings", workload.settings.texts()}};
    };
    const auto plannedJson = [&](const PlannedRun& run) {
        return Json{{"candidate", plan.candidates[run.candidate].name},
                    {"workload", plan.workloads[run.workload].name},
                    {"scale", nameOf(run.scale)},
                    {"repeat", run.repeat},
                    {"node_count", plan.nodesAt(run.scale).size()},
                    {"fingerprint", plan.workloads[run.workload].settings.fingerprint()},
                    {"seconds", toSeconds(timeNeeded(plan, {&run, 1}))}};
    };
    const SpaceNeeded space = spaceNeeded(plan);
    return print(
        {{"title", plan.title},
         {"nodes", listOf(plan.nodes, nodeJson)},
         {"candidates", listOf(plan.candidates,
                               [](const Candidate& each) { return Json{{"name", each.name}, {"path", each.path}}; })},
         {"workloads", listOf(plan.workloads, workloadJson)},
         {"runs", listOf(runs, plannedJson)},
         {"seconds", toSeconds(timeNeeded(plan, runs))},
         {"bytes_per_node", space.perNode.count},
         {"bytes_per_candidate", space.total.count}});
}

std::string resultsJson(std::span<const Result> results)
{
    return print({{"runs", listOf(results, runJson)}});
}

std::string comparisonJson(const Comparison& comparison)
{
    const auto unmatchedJson = [](const Unmatched& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidates", each.candidates},
                    {"differences", each.differences}};
    };
    const auto doubtJson = [](const Comparison::Doubt& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidate", each.candidate},
                    {"code", each.caveat.code},
                    {"message", each.caveat.message}};
    };
    return print({{"comparisons", listOf(comparison.rows, rowJson)},
                  {"caveats", listOf(comparison.caveats, doubtJson)},
                  {"unmatched", listOf(comparison.unmatched, unmatchedJson)},
                  {"scenarios", Json::array()},
                  {"requirements", Json::array()}});
}

} // namespace fg
