#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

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

/// One row for reads and one for writes; only the first has `head`.
void addRows(Table& table, std::vector<std::string> head, const Interval& interval, const Standing* pooledOf)
{
    const std::size_t columns = head.size();
    for (const std::string operation : {"read", "write"}) {
        if (!interval.ops.contains(operation)) {
            continue;
        }
        head.resize(columns);
        head.push_back(operation);
        for (const char* statistic : {".iops", ".throughput", ".p50", ".p99", ".p99.9"}) {
            head.push_back(cell(operation + statistic, interval));
        }
        const std::optional<Metric> p99 = Metric::named(operation + ".p99");
        head.push_back(pooledOf != nullptr && p99 ? pooledOf->worstNodeText(*p99) : "");
        head.push_back(interval.counters.empty() ? "" : cell("gpu.stall", interval));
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
    addRows(table,
            {std::to_string(run.id), run.lead().workload, run.scale,
             run.candidate + (run.simulated() ? " (simulated)" : ""), std::to_string(run.repeat),
             run.exclusion ? "excluded" : std::string(nameOf(run.state)), formatClock(result.pooled.length)},
            result.pooled, &standing);
    for (std::size_t node = 0; perNode && node < run.nodes.size(); ++node) {
        addRows(table, {"", "", "", "  " + run.nodes[node].host, "", "", ""}, result.nodes[node], nullptr);
    }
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
    Table table({">Run", "Workload", "Scale", "Candidate", ">Repeat", "State", ">Time", "Op", ">IOPS", ">Throughput",
                 ">p50", ">p99", ">p99.9", "Worst node's p99", ">Stall, emulated"});
    for (const Result& result : results) {
        addRun(table, result, arguments.perNode);
    }
    fmt::print("{}\n{}* Under ten samples lie beyond this percentile. An appliance's own cache cannot be seen from the "
               "nodes.\n",
               table.text(), notesOf(results));
    return Exit::Done;
}

} // namespace fg
