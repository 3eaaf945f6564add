#include "app/cli/blocks_text.h"
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/analysis/bucket_traffic.h"
#include "core/analysis/client.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/gds.h"
#include "core/analysis/stall_words.h"
#include "core/analysis/thresholds.h"
#include "core/decision/job_topic.h"
#include "core/decision/stall_topic.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/appraiser.h"
#include "core/query/details.h"
#include "core/query/evidence_run.h"
#include "core/query/profiled_jobs.h"
#include "core/query/snapshot.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/steady.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

std::string cell(const std::string& name, const Interval& interval)
{
    const std::optional<Metric> metric = Metric::named(name);
    if (!metric || !metric->meansSomething()) {
        return "";
    }
    return metric->text(interval) + (metric->hasFewSamples(interval) ? "*" : "");
}

/// From "Op" on.
std::vector<std::string> cellsOf(const std::string& operation, bool isEvent, const Interval& interval,
                                 const Standing* pooledOf)
{
    std::vector<std::string> cells{operationLabel(operation), isEvent ? cell(operation + ".max", interval) : ""};
    for (const char* statistic : {".iops", ".throughput", ".p50", ".p99", ".p99.9"}) {
        cells.push_back(isEvent ? "" : cell(operation + statistic, interval));
    }
    const std::optional<Metric> tail = Metric::named(operation + (isEvent ? ".max" : ".p99"));
    // Some tools give no other latency.
    const std::optional<double> mean = reportedFigure(interval, operation + ".mean");
    cells.push_back(mean ? format(*mean, Unit::Nanoseconds) : "");
    cells.resize(cells.size() + (isEvent ? 1 : 0));
    cells.push_back(pooledOf != nullptr && tail ? pooledOf->worstNodeText(*tail) : "");
    return cells;
}

/// Only the first has `head`, the depth and the stall.
void addRows(Table& table, std::vector<std::string> head, const Emphasis& emphasis, const Interval& interval,
             const Standing* pooledOf)
{
    const std::optional<double> depth = depthReached(interval, pooledOf != nullptr ? pooledOf->run().nodes.size() : 1);
    head.push_back(depth && !interval.ops.contains("command") ? depthText(*depth) : "");
    head.push_back(valueOf("gpu.stall", interval) ? cell("gpu.stall", interval) : "");
    for (const char* part : {"gpu.data_stall", "gpu.checkpoint_stall"}) {
        head.push_back(std::ranges::count(emphasis.parts, part) > 0 ? cell(part, interval) : "");
    }
    const std::size_t columns = head.size();
    for (const std::vector<std::string>* names : {&emphasis.events, &emphasis.operations}) {
        for (const std::string& name : *names) {
            if (interval.ops.contains(name)) {
                head.resize(columns);
                std::ranges::move(cellsOf(name, names == &emphasis.events, interval, pooledOf),
                                  std::back_inserter(head));
                table.add(std::exchange(head, {}));
            }
        }
    }
    if (!head.empty()) {
        table.add(head);
    }
}

void addRun(Table& table, const Result& result, bool perNode)
{
    const Run& run = result.run;
    const Standing standing({result});
    const Emphasis emphasis = emphasisOf(run);
    const std::string state(run.exclusion ? "excluded" : nameOf(run.state));
    const Duration length = result.pooled.length;
    const std::string time = length < 1s ? format(length) : formatClock(length);
    const bool imported = isImported(run);
    addRows(table,
            {std::to_string(run.id), run.candidate + (run.simulated() || imported ? " (" + originText(run) + ")" : ""),
             std::to_string(run.repeat), run.counts() ? "" : state, imported && length == 0ns ? "–" : time},
            emphasis, result.pooled, &standing);
    for (const ImportedPart& part : imported&& perNode ? importedPartsOf(run) : std::vector<ImportedPart>()) {
        const std::string name = part.host.empty() || part.host == part.name ? part.name : part.host + ": " + part.name;
        addRows(table, {"", "  " + name, "", "", ""}, emphasis, reportedInterval(part.figures, 0s), nullptr);
    }
    for (std::size_t node = 0; perNode && !imported && node < run.nodes.size(); ++node) {
        addRows(table, {"", "  " + run.nodes[node].host, "", "", ""}, emphasis, result.nodes[node], nullptr);
    }
}

/// One for each workload and scale, so that each has only the columns that it needs.
std::string tablesOf(std::span<const Result> results, bool perNode)
{
    const auto blank = [&](const Run& like) {
        GpuKinds gpus;
        for (const Result& result : results) {
            if (result.run.lead().workload == like.lead().workload && result.run.scale == like.scale) {
                gpus.add(result.run);
            }
        }
        return Table({">Run", "Candidate", ">Repeat", "State", ">Time", ">Depth", ">Stall, " + gpus.basis(),
                      ">For data", ">For checkpoints", "Op", ">Longest", ">IOPS", ">Throughput", ">p50", ">p99",
                      ">p99.9", ">Mean", "Worst node's p99", "Slowest node"});
    };
    std::vector<std::pair<std::string, Table>> tables;
    for (const Result& result : results) {
        const std::string title = fmt::format("{} · {}", result.run.lead().workload, result.run.scale);
        const auto same = std::ranges::find_if(tables, [&](const auto& each) { return each.first == title; });
        addRun((same == tables.end() ? tables.emplace_back(title, blank(result.run)) : *same).second, result, perNode);
    }
    std::string text;
    for (const auto& [title, table] : tables) {
        text += fmt::format("{}\n{}\n", title, table.text());
    }
    return text;
}

/// Empty unless the run has something to say that no caveat does.
std::string settlingNote(const Run& run)
{
    const std::optional<Settling> settling = settlingOf(run);
    if (!settling) {
        return "";
    }
    std::vector<std::string> parts;
    if (const std::optional<bool> reached = settling->reached(); reached.value_or(true)) {
        parts.push_back((reached.has_value() ? "steady after " : "not yet steady after ") + settling->text());
    }
    if (const std::string asked = run.lead().setting("steady_round"); asked != spell(settling->round)) {
        parts.push_back(fmt::format("steady_round was rounded up from {} to whole ticks", asked));
    }
    return join(parts, "; ");
}

std::vector<std::string> allRemarksOn(const Result& result, const Snapshot& snapshot)
{
    std::vector<std::string> remarks =
        isImported(result.run) ? remarksOn(Standing({result}), snapshot) : remarksOn(result.run);
    remarks.insert(remarks.begin(), {settlingNote(result.run), directPathRemark({&result, 1})});
    std::ranges::move(bucketRemarks(result), std::back_inserter(remarks));
    std::erase(remarks, "");
    return remarks;
}

/// Runs that share a note are named together.
std::string notesOf(std::span<const Result> results, const Snapshot& snapshot)
{
    Appraiser appraiser(snapshot);
    std::vector<std::pair<std::string, std::vector<std::string>>> notes;
    const auto note = [&](const Run& run, const std::string& text) {
        const auto same = std::ranges::find_if(notes, [&](const auto& each) { return each.first == text; });
        (same == notes.end() ? notes.emplace_back(text, 0) : *same).second.push_back(std::to_string(run.id));
    };
    for (const Result& result : results) {
        if (!result.run.error.empty()) {
            note(result.run,
                 (isImported(result.run) ? std::string(nameOf(result.run.state)) : "failed") + ": " + result.run.error);
        }
        if (result.run.exclusion) {
            note(result.run, "excluded: " + *result.run.exclusion);
        }
        for (const std::string& remark : allRemarksOn(result, snapshot)) {
            note(result.run, remark);
        }
        const Appraisal appraisal = appraiser.of(result);
        if (appraisal.validity == Validity::Invalid) {
            note(result.run, "invalid, for " + join(appraisal.deciding, ", "));
        }
        for (const Caveat& caveat : appraisal.caveats) {
            note(result.run, fmt::format("{}: {}", caveat.code, caveat.message));
        }
    }
    std::string text;
    for (const auto& [what, runs] : notes) {
        text += fmt::format("{} {} · {}\n", runs.size() == 1 ? "Run" : "Runs", join(runs, ", "), what);
    }
    return text;
}

} // namespace

Exit resultsCommand(const Arguments& arguments)
{
    const SnapshotWithImports snapshot(arguments.evaluation);
    if (arguments.json) {
        fmt::print("{}", resultsJson(snapshot, thresholdsIn(termsOf(arguments.evaluation)), !arguments.noSignals));
        return Exit::Done;
    }
    std::vector<Result> results(snapshot.runs.size());
    std::ranges::transform(snapshot.runs, results.begin(), [&](const Run& run) { return snapshot.resultOf(run); });
    const std::vector<Run> watches = watchesBeside(snapshot);
    for (const Run& run : watches) {
        fmt::print("{} · {}, with no load of ours: see `feedgauge profile`.\n{}", printable(jobTitleOf(run)),
                   nameOf(run.state), &run == &watches.back() && !results.empty() ? "\n" : "");
    }
    std::string stalls;
    for (const Run& job : jobsAmong(watches)) {
        stalls += blocksText(stallBlocks(arguments.evaluation, snapshot.store, job));
    }
    fmt::print("{}{}", results.empty() && !stalls.empty() ? "\n" : "", stalls);
    if (results.empty()) {
        fmt::print("This evaluation has no {}runs yet. `feedgauge run` adds them.\n", watches.empty() ? "" : "other ");
        return Exit::Done;
    }
    fmt::print("{}{}* Under ten samples lie beyond this percentile. An appliance's own cache cannot be seen from the "
               "nodes.\n",
               tablesOf(results, arguments.perNode), notesOf(results, snapshot));
    return Exit::Done;
}

} // namespace fg
