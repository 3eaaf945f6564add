#include "app/cli/bucket_json.h"
#include "app/cli/gpu_paths_json.h"
#include "app/cli/imported_json.h"
#include "app/cli/job_json.h"
#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "app/cli/stall_json.h"
#include "app/cli/telemetry_json.h"
#include "core/analysis/client.h"
#include "core/analysis/path_traffic.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/query/appraiser.h"
#include "core/query/profiled_jobs.h"
#include "core/query/snapshot.h"
#include "core/record/flush.h"
#include "core/record/imported.h"
#include "core/record/scenario_runs.h"
#include "core/record/search.h"
#include "core/record/steady.h"

#include <algorithm>

namespace fg {
namespace {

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
                     {"lateness_ns", tally.lateness.count() > 0 ? latencyJson(tally.lateness) : Json()},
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

Json gpuJson(const Run& run, std::size_t count, const Interval& interval)
{
    if (count == 0) {
        return {};
    }
    return {{"count", count},
            {"stall_percent", orNull(valueOf("gpu.stall", interval))},
            {"data_stall_percent", orNull(valueOf("gpu.data_stall", interval))},
            {"checkpoint_stall_percent", orNull(valueOf("gpu.checkpoint_stall", interval))},
            {"basis", onRealGpus(run) ? "measured" : "emulated"},
            {"measured_by", onRealGpus(run) ? Json("cuda_events") : Json()}};
}

Json depthJson(const ClientLoad& load)
{
    return {{"asked", orNull(load.depthAsked)}, {"reached", orNull(load.depthReached)}};
}

Json clientJson(const ClientLoad& load)
{
    return {{"cpu_ns_per_op", orNull(load.cpuPerOperation)},
            {"busiest_worker_percent", orNull(load.busiestWorkerPercent)},
            {"ceiling_iops", orNull(load.ceilingIops)},
            {"ceiling_bytes_per_s", orNull(load.ceilingBytesPerSecond)},
            {"ceiling_used_percent", orNull(load.ceilingUsedPercent)}};
}

Json dataJson(const Run& run, std::span<const RunNode> nodes, const Interval& interval)
{
    return {{"checked", std::ranges::all_of(nodes, [&](const RunNode& node) { return dataIsChecked(run, node); })},
            {"writes_read_back", orNull(counterIn(interval, readBackCounter))}};
}

Json steadyJson(const Run& run)
{
    const std::optional<Settling> settling = settlingOf(run);
    if (!settling) {
        return {};
    }
    const std::optional<Variation> variation = variationOf(settling->rounds);
    return {{"reached", orNull(settling->reached())},
            {"rounds", settling->rounds.size()},
            {"round_seconds", toSeconds(settling->round)},
            {"range_percent", variation ? Json(variation->rangePercent) : Json()},
            {"slope_percent", variation ? Json(variation->slopePercent) : Json()},
            {"bytes_per_s", settling->rounds}};
}

Json scenarioJson(const Run& run)
{
    if (!inScenario(run)) {
        return {};
    }
    return {{"name", scenarioFact(run, fact::scenarioName)},
            {"part", run.leadStream == 0 ? scenarioFact(run, fact::scenarioPart) : "neighbour"},
            {"workload", scenarioFact(run, run.leadStream == 0 ? fact::scenarioWorkload : fact::scenarioBeside)}};
}

Json nodesJson(const Result& result)
{
    Json nodes = Json::array();
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        const RunNode& node = result.run.nodes[index];
        const Interval& own = result.nodes[index];
        const ClientLoad load = clientLoadOf(result, index);
        nodes.push_back({{"host", node.host},
                         {"rack", textOrNull(node.rack)},
                         {"engine", textOrNull(node.fact(fact::engine))},
                         {"ops", opsJson(own)},
                         {"gpu", gpuJson(result.run, gpuCount(result.run) / result.nodes.size(), own)},
                         {"depth", depthJson(load)},
                         {"client", clientJson(load)},
                         {"data", dataJson(result.run, {&node, 1}, own)},
                         {"flush_ns", orNull(node.number(fact::flushTime))},
                         {"longest_gap_ns", own.flow.longestGap.count()},
                         {"facts", node.facts}});
        sayBucket(nodes.back(), result.run, own);
    }
    return nodes;
}

Json cacheJson(const Result& result)
{
    const std::optional<ReadsReached> reached = leastReached(result);
    return {{"state", result.run.lead().setting("cache")},
            {"resident_percent", orNull(cachedPercent(result.run))},
            {"reached_percent", reached ? Json(100 * reached->counted / reached->read) : Json()},
            {"note", cacheNote(result)}};
}

Json runJson(const StoreReader& store, const Result& result, const Appraisal& appraisal, const Thresholds& thresholds,
             bool withSignals)
{
    const Run& run = result.run;
    const ClientLoad load = clientLoadOf(result);
    return {{"id", run.id},
            {"uuid", run.uuid},
            {"stream", run.leadStream},
            {"streams", run.streams.size()},
            {"candidate", run.candidate},
            {"workload", run.lead().workload},
            {"sweep", run.sweep ? Json{{"name", run.sweep->name},
                                       {"key", run.sweep->key},
                                       {"value", run.lead().setting(busySought(run) ? "gpus" : run.sweep->key)}}
                                : Json()},
            {"scenario", scenarioJson(run)},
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
            {"cache", cacheJson(result)},
            {"ops", opsJson(result.pooled)},
            {"gpu", gpuJson(run, gpuCount(run), result.pooled)},
            {"gpu_path", gpuPathJson(result)},
            {"depth", depthJson(load)},
            {"client", clientJson(load)},
            {"data", dataJson(run, run.nodes, result.pooled)},
            {"steady", steadyJson(run)},
            {"remarks", remarksOn(run)},
            {"validity", nameOf(appraisal.validity)},
            {"validity_reasons", appraisal.deciding},
            {"caveats",
             listOf(appraisal.caveats,
                    [](const Caveat& caveat) { return Json{{"code", caveat.code}, {"message", caveat.message}}; })},
            {"alerts", alertsJson(store, result, thresholds)},
            {"diagnoses", diagnosesJson(store, run)},
            {"nodes", nodesJson(result)},
            {"telemetry", telemetryJson(store, result, withSignals)}};
}

} // namespace

std::string resultsJson(const Snapshot& snapshot, const Thresholds& thresholds, bool withSignals)
{
    // Run by run, as the tree of a run on hundreds of nodes takes many times the memory of its text.
    constexpr std::string_view newLine = "\n    ";
    std::string text = "{\n  \"runs\": [";
    Appraiser appraiser(snapshot);
    for (const Run& run : snapshot.runs) {
        const Result result = snapshot.resultOf(run);
        Json json = runJson(snapshot.store, result, appraiser.of(result), thresholds, withSignals);
        sayBucket(json, run, result.pooled);
        if (isImported(run)) {
            sayImported(json, result, snapshot);
        }
        const std::string own = print(json);
        text.append(text.ends_with('[') ? "" : ",").append(newLine).append(replaceAll(trim(own), "\n", newLine));
    }
    for (const Run& run : watchesBeside(snapshot)) {
        const std::string own = isProfilerRun(run)
                                    ? profilerRunJson(snapshot.store, run)
                                    : jobAsRunJson(readJob(snapshot.store, run), tracesOf(snapshot.store, run));
        text.append(text.ends_with('[') ? "" : ",").append(newLine).append(replaceAll(trim(own), "\n", newLine));
    }
    return text.append(text.ends_with('[') ? "]\n}\n" : "\n  ]\n}\n");
}

} // namespace fg
