#include "app/cli/imported_json.h"

#include "core/analysis/imports.h"
#include "core/record/imported.h"

#include <cmath>

namespace fg {
namespace {

Json opsJson(const Interval& interval)
{
    Json ops = Json::object();
    for (const auto& [name, tally] : interval.ops) {
        Json latency;
        Json few = Json::array();
        for (const char* statistic : {"p50", "p90", "p95", "p99", "p99.5", "p99.9", "p99.99", "max", "mean"}) {
            const std::optional<double> value = reportedFigure(interval, name + '.' + statistic);
            latency[statistic] = value ? Json(std::llround(*value)) : Json();
        }
        for (const Metric& metric : Metric::allIn(interval)) {
            if (metric.operation() == name && metric.hasFewSamples(interval)) {
                few.push_back(metric.statistic());
            }
        }
        ops[name] = {{"count", orNull(amountIn(interval, name, "count"))},
                     {"bytes", orNull(amountIn(interval, name, "bytes"))},
                     {"errors", orNull(amountIn(interval, name, "errors"))},
                     {"unfinished", nullptr},
                     {"iops", orNull(reportedFigure(interval, name + ".iops"))},
                     {"bytes_per_s", orNull(reportedFigure(interval, name + ".throughput"))},
                     {"latency_ns", std::move(latency)},
                     {"service_ns", nullptr},
                     {"lateness_ns", nullptr},
                     {"few_samples", std::move(few)},
                     {"lower_bounds", Json::array()}};
    }
    return ops;
}

/// The same keys, none of which is known.
void forget(Json& object)
{
    for (Json& value : object) {
        value = nullptr;
    }
}

void sayOfNodes(Json& nodes, const Result& result, const ImportRecord& record)
{
    if (!record.nodeCount) {
        nodes = Json::array();
    }
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        Json& node = nodes[place];
        for (const char* key : {"depth", "client", "data"}) {
            forget(node[key]);
        }
        node.update({{"host", record.namesHosts ? Json(result.run.nodes[place].host) : Json()},
                     {"ops", opsJson(result.nodes[place])},
                     {"gpu", nullptr},
                     {"longest_gap_ns", nullptr},
                     {"facts", Json::object()}});
    }
}

Json matchJson(const ImportMatch& match)
{
    if (match.nearest == nullptr) {
        return {};
    }
    return {{"run", match.nearest->runs.front()->id},
            {"matches", match.matches()},
            {"differences", listOf(match.differences, [](const ImportMatch::Difference& each) {
                 return Json{{"key", each.key}, {"value", orNull(each.own)}, {"other_value", orNull(each.other)}};
             })}};
}

Json importJson(const Run& run, const ImportRecord& record, const Snapshot& snapshot)
{
    return {
        {"tool", record.tool},
        {"files",
         listOf(record.files,
                [](const ImportRecord::File& file) { return Json{{"name", file.name}, {"sha256", file.sha256}}; })},
        {"node_count", orNull(record.nodeCount)},
        {"settings_complete", record.settingsAreComplete},
        {"other_options", record.otherOptions},
        {"nearest", matchJson(matchOf(run, snapshot.sets))},
        {"details", listOf(record.details,
                           [](const auto& detail) { return Json{{"label", detail.first}, {"text", detail.second}}; })},
        {"jobs", listOf(importedPartsOf(run), [](const ImportedPart& part) {
             return Json{{"name", part.name},
                         {"host", textOrNull(part.host)},
                         {"ops", opsJson(reportedInterval(part.figures, 0s))}};
         })}};
}

} // namespace

void sayImported(Json& run, const Result& result, const Snapshot& snapshot)
{
    const ImportRecord record = importOf(result.run);
    const Stream& stream = result.run.lead();
    for (const char* key : {"cache", "depth", "client", "data"}) {
        forget(run[key]);
    }
    run["cache"]["state"] = textOrNull(stream.setting("cache"));
    run["cache"]["note"] = cacheNote(result.run);
    run["gpu"] = nullptr;
    if (const std::optional<double> stall = reportedFigure(result.pooled, "gpu.stall"); stall || record.gpus) {
        run["gpu"] = {{"count", orNull(record.gpus)},
                      {"stall_percent", orNull(stall)},
                      {"data_stall_percent", nullptr},
                      {"checkpoint_stall_percent", nullptr},
                      {"basis", "emulated"}};
    }
    sayOfNodes(run["nodes"], result, record);
    run.update({{"scale", record.nodeCount ? Json(result.run.scale) : Json()},
                {"fingerprint", record.canMatch ? Json(result.run.fingerprint) : Json()},
                {"started_at", textOrNull(result.run.startedAt)},
                {"seconds", orNull(record.seconds)},
                {"kind", textOrNull(stream.kind)},
                {"path", textOrNull(stream.path)},
                {"ops", opsJson(result.pooled)},
                {"import", importJson(result.run, record, snapshot)}});
}

} // namespace fg
