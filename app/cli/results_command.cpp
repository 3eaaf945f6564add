#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/analysis/client.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/steady.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

std::string cell(const std::string& name, const Interval& interval)
{
    const std::optional<Metric> metric = Metric::named(name);
    return metric ? metric->text(interval) + (metric->hasFewSamples(interval) ? "*" : "") : "";
}

/// One row for each of reads, writes and syncs. Only the first has `head`, the depth and the stall.
void addRows(Table& table, std::vector<std::string> head, const Interval& interval, const Standing* pooledOf)
{
    const std::size_t columns = head.size();
    const std::optional<double> depth = depthReached(interval, pooledOf != nullptr ? pooledOf->run().nodes.size() : 1);
    head.push_back(depth ? depthText(*depth) : "");
    head.push_back(valueOf("gpu.stall", interval) ? cell("gpu.stall", interval) : "");
    for (const std::string operation : {"read", "write", "fsync"}) {
        if (!interval.ops.contains(operation)) {
            continue;
        }
        head.resize(columns + 2);
        head.push_back(operation);
        head.push_back(cell(operation + ".iops", interval));
        head.push_back(operation == "fsync" ? "" : cell(operation + ".throughput", interval));
        for (const char* statistic : {".p50", ".p99", ".p99.9"}) {
            head.push_back(cell(operation + statistic, interval));
        }
        const std::optional<Metric> p99 = Metric::named(operation + ".p99");
        head.push_back(pooledOf != nullptr && p99 ? pooledOf->worstNodeText(*p99) : "");
        table.add(std::exchange(head, {}));
    }
    if (!head.empty()) {
        table.add(head);
    }
}

void addRun(Table& table, const Result& result, bool perNode)
{
    const Run& run = result.run;
    const Standing standing({result});
    const std::string state(run.exclusion ? "excluded" : nameOf(run.state));
    addRows(table,
            {std::to_string(run.id), run.candidate + (run.simulated() ? " (simulated)" : ""),
             std::to_string(run.repeat), run.counts() ? "" : state, formatClock(result.pooled.length)},
            result.pooled, &standing);
    for (std::size_t node = 0; perNode && node < run.nodes.size(); ++node) {
        addRows(table, {"", "  " + run.nodes[node].host, "", "", ""}, result.nodes[node], nullptr);
    }
}

/// One for each workload and scale, so that each has only the columns that it needs.
std::string tablesOf(std::span<const Result> results, bool perNode)
{
    const Table blank({">Run", "Candidate", ">Repeat", "State", ">Time", ">Depth", ">Stall, emulated", "Op", ">IOPS",
                       ">Throughput", ">p50", ">p99", ">p99.9", "Worst node's p99"});
    std::vector<std::pair<std::string, Table>> tables;
    for (const Result& result : results) {
        const std::string title = fmt::format("{} · {}", result.run.lead().workload, result.run.scale);
        const auto same = std::ranges::find_if(tables, [&](const auto& each) { return each.first == title; });
        addRun((same == tables.end() ? tables.emplace_back(title, blank) : *same).second, result, perNode);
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

/// Runs that share a note are named together.
std::string notesOf(std::span<const Result> results)
{
    std::vector<std::pair<std::string, std::vector<std::string>>> notes;
    const auto note = [&](const Run& run, const std::string& text) {
        const auto same = std::ranges::find_if(notes, [&](const auto& each) { return each.first == text; });
        (same == notes.end() ? notes.emplace_back(text, 0) : *same).second.push_back(std::to_string(run.id));
    };
    for (const Result& result : results) {
        if (!result.run.error.empty()) {
            note(result.run, "failed: " + result.run.error);
        }
        if (result.run.exclusion) {
            note(result.run, "excluded: " + *result.run.exclusion);
        }
        if (const std::string settling = settlingNote(result.run); !settling.empty()) {
            note(result.run, settling);
        }
        for (const Caveat& caveat : caveatsOf(result)) {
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
    const std::vector<Result> results = readResults(arguments.evaluation);
    if (arguments.json) {
        fmt::print("{}", resultsJson(results));
        return Exit::Done;
    }
    if (results.empty()) {
        fmt::print("This evaluation has no runs yet. `feedgauge run` adds them.\n");
        return Exit::Done;
    }
    fmt::print("{}{}* Under ten samples lie beyond this percentile. An appliance's own cache cannot be seen from the "
               "nodes.\n",
               tablesOf(results, arguments.perNode), notesOf(results));
    return Exit::Done;
}

} // namespace fg
