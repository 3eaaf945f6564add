#include "core/analysis/bucket_traffic.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/gds.h"
#include "core/analysis/path_traffic.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/appraiser.h"
#include "core/query/evidence_imported.h"
#include "core/query/evidence_run.h"
#include "core/query/profiled_jobs.h"
#include "core/query/snapshot.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Statement = RunDetail::Statement;

std::optional<Statement> endingOf(const Result& result)
{
    if (isImported(result.run) && result.run.state != RunState::Complete) {
        return Statement{concernOf(result.run), asHeading(std::string(nameOf(result.run.state))),
                         std::string(trim(result.run.error + "\nIt is in no comparison."))};
    }
    const std::string basis = result.pooled.length > 0ns ? fmt::format("It has {} of {}, and is in no verdict.",
                                                                       formatClock(result.pooled.length),
                                                                       formatClock(result.run.lead().timeline.duration))
                                                         : "It has no measurements of all its nodes after warm-up.";
    switch (result.run.state) {
    case RunState::Running:
        return Statement{Concern::Doubt, "Still running", basis};
    case RunState::Cancelled:
        return Statement{Concern::Doubt, "Cancelled", basis + " Start the plan again to repeat it."};
    case RunState::Interrupted:
        return Statement{Concern::Doubt, "Interrupted", basis + " Start the plan again to repeat it."};
    case RunState::Failed:
        return Statement{Concern::Fault, "Failed", std::string(trim(result.run.error + '\n' + basis))};
    case RunState::Complete:
        break;
    }
    return std::nullopt;
}

Statement originOf(const Run& run)
{
    std::string body = run.simulated()
                           ? "These figures do not come from real storage, and say nothing of any product."
                           : fmt::format("From {} at {}.", plural(run.nodes.size(), "node"), run.lead().path);
    if (onRealGpus(run)) {
        body += " Stall is measured by CUDA: the steps ran on the nodes' GPUs, which timed their own waits.";
    } else if (gpuCount(run) > 0) {
        body += " The GPUs are emulated: their stall follows from a model of the training step.";
    }
    return {Concern::None, asHeading(originText(run)), body};
}

std::string slimText(Grain grain, Duration interval)
{
    const auto steps = [&](std::int64_t ticks) { return "in steps of " + formatClock(ticks * interval); };
    return fmt::format("This file keeps the pool {}, and each node {}. The run's totals are exact. The full evaluation "
                       "has every tick.",
                       grain.pool == 1 ? "tick by tick" : steps(grain.pool),
                       grain.node == 0 ? "only as a total" : steps(grain.node));
}

Statement validityOf(const Appraisal& appraisal)
{
    const std::string reasons = replaceAll(join(appraisal.deciding, ", "), "_", " ");
    if (appraisal.validity == Validity::Invalid) {
        return {Concern::Fault, "Invalid",
                fmt::format("Its figures cannot be taken for the candidate's: {}.", reasons)};
    }
    if (appraisal.validity == Validity::Doubtful) {
        return {Concern::Doubt, "Doubtful", fmt::format("Read its figures with care: {}.", reasons)};
    }
    return {Concern::None, "Sound", "None of the checks found a reason to doubt this run."};
}

std::vector<Statement> statementsOn(const Snapshot& snapshot, const Result& result, const Appraisal& appraisal)
{
    const StoreReader& store = snapshot.store;
    const Run& run = result.run;
    std::vector<Statement> all;
    if (run.exclusion) {
        all.push_back({Concern::Doubt, "Excluded from comparisons", *run.exclusion});
    }
    if (const std::optional<Statement> ending = endingOf(result)) {
        all.push_back(*ending);
    }
    if (run.state == RunState::Complete && appraisal.validity != Validity::Unchecked) {
        all.push_back(validityOf(appraisal));
    }
    for (const Caveat& caveat : appraisal.caveats) {
        all.push_back({Concern::Doubt, "Caveat: " + replaceAll(caveat.code, "_", " "), caveat.message});
    }
    if (isImported(run)) {
        std::ranges::move(statementsOnImport(result, snapshot), std::back_inserter(all));
        return all;
    }
    all.push_back(originOf(run));
    if (const std::vector<std::string> requests = bucketRemarks(result); !requests.empty()) {
        all.push_back({Concern::None, "Bucket", join(requests, "\n")});
    }
    if (store.isSlim(run.id)) {
        all.push_back({Concern::None, "Slim copy", slimText(store.grain(run.id), run.lead().timeline.interval)});
    }
    if (std::string direct = directPathRemark({&result, 1}); !direct.empty()) {
        all.push_back({Concern::None, "GPUDirect Storage", std::move(direct)});
    }
    if (const std::vector<std::string> remarks = remarksOn(run); !remarks.empty()) {
        all.push_back({Concern::None, "Remarks", join(remarks, "\n")});
    }
    all.push_back({Concern::None, "Caches", cacheNote(result)});
    return all;
}

std::vector<Statement> statementsOnWatch(const StoreReader& store, const Run& run)
{
    std::vector<Statement> all{{Concern::None, "Your own job",
                                "We put no load on the storage, so this run is in no comparison and no verdict. Its "
                                "figures are on the page Your job, and in `feedgauge profile`."}};
    std::ranges::move(statementsOnTraces(store, run), std::back_inserter(all));
    if (run.exclusion) {
        all.push_back({Concern::Doubt, "Excluded from the report", *run.exclusion});
    }
    if (run.state != RunState::Complete) {
        all.push_back({concernOf(run), asHeading(std::string(nameOf(run.state))), run.error});
    }
    return all;
}

Cells settingsTable(const Run& run)
{
    Cells cells{.columns = {{"Setting"}, {"Value"}}};
    const auto add = [&](std::string name, std::string value) {
        cells.rows.push_back({{std::move(name)}, {std::move(value)}});
    };
    add("Fingerprint", run.fingerprint);
    add("UUID", run.uuid);
    add("Started", run.startedAt);
    add("Path", run.lead().path);
    if (!isWatch(run)) {
        add("Governing metric", run.lead().governingMetric);
    }
    add("Tick", spell(run.lead().timeline.interval));
    add("kind", run.lead().kind);
    for (const auto& [name, value] : run.lead().settings) {
        add(name, value);
    }
    return cells;
}

std::vector<RunDetail::Operation> operationsOf(const Run& run, const Interval& all)
{
    const Emphasis emphasis = emphasisOf(run);
    std::vector<std::string> names{emphasis.latency};
    for (const auto& [name, tally] : all.ops) {
        if (name != emphasis.latency) {
            names.push_back(name);
        }
    }
    std::vector<RunDetail::Operation> operations;
    for (const std::string& name : names) {
        RunDetail::Operation operation{{name, operationLabel(name)}};
        for (const char* statistic : {"p99", "p50", "p99.9", "max", "iops", "throughput"}) {
            if (const auto metric = Metric::named(name + '.' + statistic); metric && metric->meansSomething()) {
                operation.metrics.push_back({metric->name(), metric->label()});
            }
        }
        if (operation.metrics.empty()) {
            continue;
        }
        if (const std::optional<Metric> stall = Metric::named("gpu.stall"); stall->of(all)) {
            operation.metrics.push_back({stall->name(), labelOf(*stall, run)});
        }
        operations.push_back(std::move(operation));
    }
    return operations;
}

/// When a node is lost the pool ends, but what the others measured next may tell why.
Band extentOf(const StoreReader& store, const Result& result)
{
    const Run& run = result.run;
    const Timeline& timeline = run.lead().timeline;
    if (isWatch(run)) {
        return {0, toSeconds(timeline.duration)};
    }
    const std::int64_t pooledEnd = store.pooledEnd(run.id, run.leadStream);
    Duration end = pooledEnd > 0 ? timeline.endOf(pooledEnd - 1) : 0s;
    for (std::size_t node = 0; run.state != RunState::Complete && node < run.nodes.size(); ++node) {
        end = std::max(end, store.merged(run.id, run.leadStream, node, 0, timeline.endTick()).length);
    }
    if (end > 0ns) {
        return {0, toSeconds(end)};
    }
    return {result.warmup.length > 0ns ? -toSeconds(timeline.warmup) : 0, 0};
}

} // namespace

RunDetail readRunDetail(const std::filesystem::path& evaluation, RunKey run)
{
    const SnapshotWithImports snapshot(evaluation);
    const StoreReader& store = snapshot.store;
    const Result result = resultOf(store, runAt(store, run));
    const Run& own = result.run;
    const std::vector<std::string>& candidates = snapshot.candidates;
    Interval all = result.warmup;
    all.append(result.pooled);
    const std::string nodes = plural(own.nodes.size(), isProfilerRun(own) ? "trace" : "node");
    const std::string scale = !knownNodeCount(own) || own.scale == nodes ? own.scale : own.scale + ", " + nodes;
    RunDetail detail{.key = run,
                     .candidate =
                         static_cast<std::size_t>(std::ranges::find(candidates, own.candidate) - candidates.begin()),
                     .title = fmt::format("Run {} · {} · {} · {} · repeat {}", own.id, own.candidate,
                                          own.lead().workload, scale, own.repeat),
                     .state = stateText(own),
                     .concern = concernOf(own),
                     .origin = originText(own) + (gpuCount(own) > 0 ? ", stall " + stallBasisOf(own) : ""),
                     .exclusion = own.exclusion,
                     .statements = isWatch(own) ? statementsOnWatch(store, own)
                                                : statementsOn(snapshot, result, Appraiser(snapshot).of(result)),
                     .notes = store.notes(),
                     .settings = isImported(own) ? settingsOfImport(own) : settingsTable(own),
                     .operations = operationsOf(own, all),
                     .extent = extentOf(store, result),
                     .interval = toSeconds(own.lead().timeline.interval)};
    std::erase_if(detail.notes, [&](const RunNote& note) { return note.run != own.id; });
    if (!isImported(own)) {
        std::ranges::transform(own.nodes, std::back_inserter(detail.hosts), &RunNode::host);
    }
    return detail;
}

} // namespace fg
