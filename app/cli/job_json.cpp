#include "app/cli/job_json.h"

#include "app/cli/json_parts.h"
#include "app/cli/stall_json.h"
#include "core/decision/job_topic.h"

#include <cmath>

namespace fg {
namespace {

Json figuresJson(const DirectedFigures& figures)
{
    return {{"bytes", figures.bytes},
            {"sustained_bytes_per_s", figures.sustained},
            {"peak_bytes_per_s", figures.peak},
            {"requests", orNull(figures.requests)},
            {"request_bytes",
             {{"mean", orNull(figures.requestSize)},
              {"low", orNull(figures.smallRequests)},
              {"high", orNull(figures.largeRequests)}}},
            {"latency_ns", {{"mean", orNull(figures.latency)}, {"worst_step", orNull(figures.worstLatency)}}}};
}

Json nodeJson(const JobNodeFigures& node)
{
    const bool seen = node.part != JobNodeFigures::Part::Unseen;
    return {{"host", node.host},
            {"basis", nameOf(node.source)},
            {"counted", node.part == JobNodeFigures::Part::Counted},
            {"read", seen ? figuresJson(node.read) : Json()},
            {"write", seen ? figuresJson(node.write) : Json()}};
}

Json checkpointJson(const JobCheckpoints& checkpoints)
{
    return {{"bytes", checkpoints.size},
            {"interval_s", orNull(checkpoints.series.interval)},
            {"within_s", checkpoints.within},
            {"writers", checkpoints.writers},
            {"regular", checkpoints.series.regular},
            {"stops_reading", orNull(checkpoints.stopReading)},
            {"seen", listOf(checkpoints.series.bursts, [](const WriteBurst& burst) {
                 return Json{{"at_s", burst.centre}, {"bytes", burst.bytes}};
             })}};
}

Json networkJson(const NetworkInputs& inputs)
{
    const NetworkNeed need = networkNeedOf(inputs);
    return {{"nodes", orNull(need.nodes)},
            {"read_bytes_per_s", orNull(need.read)},
            {"write_bytes_per_s", orNull(need.write)},
            {"mean_write_bytes_per_s", orNull(need.meanWrite)},
            {"total_bytes_per_s", orNull(need.total)},
            {"node_bytes_per_s", orNull(need.perNode)},
            {"link_bytes_per_s", orNull(inputs.link)},
            {"adapters_per_node", orNull(need.adaptersPerNode)},
            {"uplinks", orNull(need.uplinks)},
            {"missing", need.missing}};
}

Json headOf(const Run& run)
{
    return {{"id", run.id},
            {"uuid", run.uuid},
            {"candidate", run.candidate},
            {"workload", run.lead().workload},
            {"kind", run.lead().kind},
            {"path", run.lead().path},
            {"simulated", run.simulated()},
            {"state", nameOf(run.state)},
            {"error", textOrNull(run.error)},
            {"excluded", orNull(run.exclusion)},
            {"started_at", run.startedAt},
            {"seconds", toSeconds(run.lead().timeline.duration)}};
}

Json jobJson(const WatchedJob& job, const NetworkInputs& entered)
{
    const JobProfile& profile = job.profile;
    Json json = headOf(job.run);
    json.update({{"basis", nameOf(profile.source)},
                 {"step_s", profile.step},
                 {"unknown", textOrNull(whyNoProfile(job))},
                 {"limits", limitsOf(job)}});
    for (const char* key : {"read", "write", "read_percent", "read_percent_of_requests", "working_set", "checkpoint",
                            "network", "fitted"}) {
        json[key] = nullptr;
    }
    json["nodes"] = listOf(profile.nodes, nodeJson);
    if (!profile.hasFigures()) {
        return json;
    }
    const WorkingSet& set = profile.workingSet;
    const FittedWorkload fitted = workloadFittedTo(job);
    json.update({{"read", figuresJson(profile.read)},
                 {"write", figuresJson(profile.write)},
                 {"read_percent", profile.readPercent()},
                 {"read_percent_of_requests", orNull(profile.readPercentOfRequests())},
                 {"working_set",
                  {{"bytes", set.isKnown ? orNull(set.most) : Json()},
                   {"at_least", orNull(set.least)},
                   {"at_most", orNull(set.most)},
                   {"reason", workingSetText(profile)}}},
                 {"checkpoint", profile.checkpoints ? checkpointJson(*profile.checkpoints) : Json()},
                 {"network", networkJson(networkInputsOf(profile, entered))},
                 {"fitted",
                  {{"name", fitted.name},
                   {"kind", fitted.kind},
                   {"toml", fitted.toml()},
                   {"assumptions", fitted.assumptions}}}});
    return json;
}

/// Means over all the time that was seen, as for any run.
Json opsJson(const DirectedFigures& read, const DirectedFigures& write, double seconds)
{
    Json ops = Json::object();
    for (const auto& [name, figures] : {std::pair{"read", &read}, {"write", &write}}) {
        if (figures->bytes > 0) {
            ops[name] = {{"count", figures->requests ? Json(std::llround(*figures->requests)) : Json()},
                         {"bytes", std::llround(figures->bytes)},
                         {"errors", nullptr},
                         {"iops", figures->requests ? Json(*figures->requests / seconds) : Json()},
                         {"bytes_per_s", figures->bytes / seconds},
                         {"latency_ns",
                          {{"mean", orNull(figures->latency)},
                           {"p50", nullptr},
                           {"p95", nullptr},
                           {"p99", nullptr},
                           {"p99.9", nullptr},
                           {"max", nullptr}}}};
        }
    }
    return ops;
}

} // namespace

std::string jobsJson(std::span<const WatchedJob> jobs, const NetworkInputs& entered)
{
    return print({{"jobs", listOf(jobs, [&](const WatchedJob& job) { return jobJson(job, entered); })}});
}

std::string jobAsRunJson(const WatchedJob& job, std::span<const RankTrace> traces)
{
    const JobProfile& profile = job.profile;
    const double seconds = profile.step * static_cast<double>(profile.steps - profile.gaps);
    Json json = headOf(job.run);
    json.update({{"scale", job.run.scale},
                 {"repeat", job.run.repeat},
                 {"source", job.run.source},
                 {"fingerprint", job.run.fingerprint},
                 {"ops", opsJson(profile.read, profile.write, seconds)},
                 {"gpu", measuredGpuJson(traces)},
                 {"caveats", Json::array()},
                 {"nodes", listOf(profile.nodes, [&](const JobNodeFigures& node) {
                      return Json{{"host", node.host}, {"ops", opsJson(node.read, node.write, seconds)}};
                  })}});
    return print(json);
}

} // namespace fg
