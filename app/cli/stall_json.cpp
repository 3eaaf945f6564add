#include "app/cli/stall_json.h"

#include "core/analysis/profiled_stall.h"
#include "core/query/profiled_jobs.h"

#include <algorithm>

namespace fg {
namespace {

Json nanosecondsOf(const std::optional<Duration>& time)
{
    return time ? Json(time->count()) : Json();
}

Json lengthsJson(const EventLengths& lengths)
{
    const auto known = [&](Duration time) { return lengths.count > 0 ? Json(time.count()) : Json(); };
    return {{"count", lengths.count},
            {"total_ns", known(lengths.total)},
            {"median_ns", known(lengths.median)},
            {"max_ns", known(lengths.longest)}};
}

/// `laid` has its place on the watched run's axis, and `own` on the import's.
Json traceJson(const RunNode& node, const RankTrace& own, const RankTrace& laid)
{
    const StallTimes times = own.times();
    return {{"host", node.host},
            {"ops", Json::object()},
            {"gpu", measuredGpuJson({&own, 1})},
            {"rank", orNull(own.rank)},
            {"hostname", textOrNull(own.host)},
            {"gpu_model", textOrNull(own.gpuModel)},
            {"file", {{"name", own.file}, {"bytes", own.fileSize.count}, {"sha256", own.sha256}}},
            {"steps", lengthsJson(own.steps)},
            {"loader_waits", lengthsJson(own.waits)},
            {"traced_ns", times.covered.count()},
            {"stall_ns", nanosecondsOf(times.stall)},
            {"loader_wait_ns", nanosecondsOf(times.wait)},
            {"idle_ns", nanosecondsOf(times.idle)},
            {"laid_at_s", laid.laidAt ? Json(toSeconds(*laid.laidAt)) : Json()}};
}

} // namespace

Json measuredGpuJson(std::span<const RankTrace> traces)
{
    if (traces.empty()) {
        return {};
    }
    const StallShares shares = sharesOf(traces);
    const std::optional<std::size_t> worst = worstOf(traces, measuredStall);
    return {{"count", orNull(gpusIn(traces))},
            {"stall_percent", orNull(shares.stall)},
            {"worst_stall_percent", worst ? orNull(sharesOf(traces[*worst].times()).stall) : Json()},
            {"loader_wait_percent", orNull(shares.wait)},
            {"idle_percent", orNull(shares.idle)},
            {"basis", "measured"}};
}

std::string profilerRunJson(const StoreReader& store, const Run& run)
{
    const std::vector<RankTrace> traces = tracesOf(store, run);
    const std::vector<RankTrace> laid = rankTracesOf(run);
    const std::optional<Run> watch = watchUnder(store, run);
    Json nodes = Json::array();
    for (std::size_t place = 0; place < traces.size(); ++place) {
        nodes.push_back(traceJson(run.nodes[place], traces[place], laid[place]));
    }
    return print({{"id", run.id},
                  {"uuid", run.uuid},
                  {"candidate", run.candidate},
                  {"workload", run.lead().workload},
                  {"scale", run.scale},
                  {"repeat", run.repeat},
                  {"source", run.source},
                  {"simulated", run.simulated()},
                  {"state", nameOf(run.state)},
                  {"error", nullptr},
                  {"excluded", orNull(run.exclusion)},
                  {"fingerprint", run.fingerprint},
                  {"started_at", textOrNull(run.startedAt)},
                  {"seconds", toSeconds(run.lead().timeline.duration)},
                  {"kind", run.lead().kind},
                  {"laid_on", watch ? Json(watch->id) : Json()},
                  {"ops", Json::object()},
                  {"gpu", measuredGpuJson(traces)},
                  {"caveats", listOf(caveatsOnTraces(traces),
                                     [](const Caveat& caveat) {
                                         return Json{{"code", caveat.code}, {"message", caveat.message}};
                                     })},
                  {"nodes", nodes}});
}

} // namespace fg
