#include "app/cli/gpu_paths_json.h"

#include "core/decision/gpu_paths.h"
#include "core/record/gpu_tried.h"

namespace fg {
namespace {

Json ratioJson(const Contrast& contrast)
{
    const std::optional<Estimate>& ratio = contrast.ratio;
    return {{"ratio", ratio ? Json(ratio->value) : Json()},
            {"low", ratio && ratio->bounds ? Json(ratio->bounds->low) : Json()},
            {"high", ratio && ratio->bounds ? Json(ratio->bounds->high) : Json()},
            {"verdict", nameOf(contrast.verdict)}};
}

Json againstJson(const EngineContest& contest, const EngineResult& result)
{
    if (result.baseline == nullptr) {
        return {};
    }
    return {{"engine", result.baselineEngine},
            {"throughput", ratioJson(contrast(contest.throughput, *result.baseline, *result.standing))},
            {"p99", ratioJson(contrast(contest.tail, *result.baseline, *result.standing))},
            {"cpu_per_gb", ratioJson(result.cpu)}};
}

Json rowJson(const EngineContest& contest, const EngineResult& result)
{
    const Standing& standing = *result.standing;
    const Run& run = standing.run();
    const auto ifComplete = [&](const Json& json) { return run.counts() ? json : Json(); };
    return {{"workload", contest.workload},
            {"scale", contest.scale},
            {"candidate", run.candidate},
            {"engine", result.engine},
            {"simulated", run.simulated()},
            {"state", nameOf(run.state)},
            {"repeats", run.counts() ? standing.repeats.size() : 0},
            {"operation", contest.tail.operation()},
            {"bytes_per_s", ifComplete(orNull(contest.throughput.of(standing.pooled)))},
            {"p99_ns", ifComplete(orNull(contest.tail.of(standing.pooled)))},
            {"cpu_s_per_gb", ifComplete(orNull(result.cpuSecondsPerGigabyte))},
            {"gpu_path", ifComplete(gpuPathJson(result.path))},
            {"against", againstJson(contest, result)},
            {"untried", untriedIn(run)}};
}

} // namespace

Json gpuPathJson(const GdsFinding& finding)
{
    if (finding.path == GdsPath::NotUsed) {
        return {};
    }
    return {{"verdict", nameOf(finding.path)}, {"evidence", finding.evidence}, {"remedy", textOrNull(finding.remedy)}};
}

Json gpuPathJson(const Result& result)
{
    return gpuPathJson(gdsOf(result));
}

Json enginesJson(const Grounds& grounds)
{
    Json rows = Json::array();
    for (const EngineContest& contest : engineContestsOf(grounds)) {
        for (const EngineResult& result : contest.results) {
            rows.push_back(rowJson(contest, result));
        }
    }
    return rows;
}

} // namespace fg
