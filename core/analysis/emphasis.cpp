#include "core/analysis/emphasis.h"

#include "core/analysis/result.h"
#include "core/record/bucket_facts.h"
#include "core/record/imported.h"
#include "core/record/job_facts.h"
#include "core/settings/bucket.h"
#include "core/settings/trace.h"
#include "core/terms/metric_name.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

bool has(const Run& run, std::string_view key)
{
    return !run.lead().setting(key).empty();
}

Emphasis block(const Run& run)
{
    const std::string& governing = run.lead().governingMetric;
    const std::string operation = governing.starts_with("write.") ? "write" : "read";
    std::vector<std::string> figures{governing};
    for (const char* statistic : {".p99", ".throughput", ".iops"}) {
        if (figures.size() < 3 && governing != operation + statistic) {
            figures.push_back(operation + statistic);
        }
    }
    // In a mix, slow writes would otherwise show only as fewer reads.
    if (const std::size_t reads = countSetting(run, "read_percent"); reads > 0 && reads < 100) {
        figures.back() = operation == "read" ? "write.p99" : "read.p99";
    } else if (countSetting(run, "fsync_every") > 0) {
        // Writes that are synced later can look instant, with all of the waiting in the syncs.
        figures.back() = "fsync.p99";
    } else if (flushesAtEnd(run)) {
        figures.back() = "fsync.max";
    }
    return {.figures = figures,
            .latency = operation,
            .rate = operation + ".throughput",
            .operations = {"read", "write", "fsync"}};
}

Emphasis training(const Run& run)
{
    Emphasis emphasis{.figures = {"gpu.stall", "read.p99", "read.throughput"},
                      .latency = "read",
                      .rate = "read.throughput",
                      .events = {"save", "pause"},
                      .operations = {"read", "read_in_checkpoint", "read_between_checkpoints", "open", "write"}};
    if (isOneJob(run) && has(run, "collective")) {
        emphasis.figures.back() = "collective.p99";
        emphasis.operations.emplace_back("collective");
    }
    if (has(run, "checkpoint.size")) {
        emphasis.figures = {"gpu.stall", "read_in_checkpoint.p99", "read_between_checkpoints.p99"};
        emphasis.parts = {"gpu.data_stall", "gpu.checkpoint_stall"};
    }
    return emphasis;
}

Emphasis checkpoint(const Run& run)
{
    const bool restores = run.lead().setting("mode") == "restore";
    const std::string operation = restores ? "read" : "write";
    // Over checkpoints that recur, throughput is the plan's own pace.
    std::string second = operation + (has(run, "every") ? ".p50" : ".throughput");
    if (run.lead().setting("local_first") == "true") {
        second = "pause.max";
    }
    return {.figures = {run.lead().governingMetric, second, restores ? "read.p99" : "fsync.max"},
            .latency = operation,
            .rate = operation + ".throughput",
            .events = {"save", "pause", "restore"},
            .operations = {"read", "write", "fsync"}};
}

Emphasis metadata(const Run& /*run*/)
{
    return {.figures = {"metadata.iops", "metadata.p99", "metadata.p99.9"},
            .latency = "metadata",
            .rate = "metadata.iops",
            .operations = {"metadata", "create", "stat", "open", "list", "rename", "delete", "lock"}};
}

Emphasis vectorSearch(const Run& /*run*/)
{
    return {.figures = {"query.p99", "query.iops", "read.p99"},
            .latency = "query",
            .rate = "query.iops",
            .operations = {"query", "read"}};
}

Emphasis kvcache(const Run& /*run*/)
{
    return {.figures = {"restore.p99", "read.throughput", "write.p99"},
            .latency = "restore",
            .rate = "read.throughput",
            .operations = {"restore", "read", "write"}};
}

Emphasis trace(const Run& run)
{
    const std::string& governing = run.lead().governingMetric;
    const std::string operation = governing.substr(0, governing.find('.'));
    std::vector<std::string> figures{governing, operation + (governing.ends_with(".p99") ? ".throughput" : ".p99"),
                                     operation + ".iops"};
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    if (const TraceFacts facts = settings ? traceFactsOf(*settings) : TraceFacts{};
        facts.reads > 0 && facts.writes > 0) {
        figures.back() = operation == "read" ? "write.p99" : "read.p99";
    }
    return {.figures = figures,
            .latency = operation,
            .rate = operation + ".throughput",
            .operations = {"read", "write", "fsync", "open", "create"}};
}

Emphasis command(const Run& run)
{
    if (run.lead().governingMetric == "collective.throughput") {
        return {.figures = {"collective.throughput", "collective.p50", "command.p50"},
                .latency = "collective",
                .rate = "collective.throughput",
                .operations = {"collective", "command"}};
    }
    return {.figures = {"command.p50", "command.max", "command.iops"},
            .latency = "command",
            .rate = "command.iops",
            .operations = {"command", "collective"}};
}

/// The source decides what there is to show.
Emphasis reported(const Run& run)
{
    const Interval totals = reportedTotals(run);
    const std::string& governing = run.lead().governingMetric;
    Emphasis emphasis{.figures = {governing}, .latency = governing.substr(0, governing.find('.'))};
    for (const auto& [operation, tally] : totals.ops) {
        emphasis.operations.push_back(operation);
    }
    if (!totals.ops.contains(emphasis.latency)) {
        emphasis.latency = totals.ops.empty() ? "read" : emphasis.operations.front();
    }
    const bool movesData = emphasis.latency == "read" || emphasis.latency == "write";
    emphasis.rate = emphasis.latency + (movesData ? ".throughput" : ".iops");
    std::vector<std::string> others{emphasis.latency + ".p99", emphasis.rate, emphasis.latency + ".iops"};
    for (const std::string& operation : emphasis.operations) {
        others.push_back(operation + (operation == "read" || operation == "write" ? ".throughput" : ".iops"));
    }
    others.push_back(emphasis.latency + ".max");
    std::ranges::stable_partition(others,
                                  [&](const std::string& name) { return reportedFigure(totals, name).has_value(); });
    for (const std::string& name : others) {
        if (emphasis.figures.size() < 3 && std::ranges::count(emphasis.figures, name) == 0) {
            emphasis.figures.push_back(name);
        }
    }
    return emphasis;
}

struct Stage {
    std::string_view kind;
    Emphasis (*emphasis)(const Run&);
};

constexpr std::array stages{
    Stage{"block", block},       Stage{"training", training},   Stage{"checkpoint", checkpoint},
    Stage{"metadata", metadata}, Stage{"vector", vectorSearch}, Stage{"kvcache", kvcache},
    Stage{"trace", trace},       Stage{"command", command},
};

} // namespace

Emphasis emphasisOf(const Run& run)
{
    const auto* stage = std::ranges::find(stages, run.lead().kind, &Stage::kind);
    const auto ofKind = stage == stages.end() ? block : stage->emphasis;
    Emphasis emphasis = isImported(run) && !importOf(run).canMatch ? reported(run) : ofKind(run);
    // Its operation can come from the governing metric, which in someone's file may be anything.
    if (!metricNamed(emphasis.latency + ".p99")) {
        return block(run);
    }
    if (const std::size_t endpoints = endpointsIn(run.lead().path).size(); endpoints > 0 && !isImported(run)) {
        emphasis.operations.emplace_back(firstByteSeries);
        for (std::size_t place = 0; endpoints > 1 && place < endpoints; ++place) {
            emphasis.operations.push_back(endpointSeries(place, "read"));
            emphasis.operations.push_back(endpointSeries(place, "write"));
        }
    }
    return emphasis;
}

} // namespace fg
