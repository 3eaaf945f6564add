#include "core/query/profiled_jobs.h"

#include "core/analysis/profiled_stall.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::string watchOf(const Run& imported)
{
    return imported.nodes.front().fact(fact::profiledWatch);
}

std::vector<RankTrace> onOwnAxis(std::vector<RankTrace> traces)
{
    Duration first = Duration::max();
    for (const RankTrace& trace : traces) {
        first = trace.hasWallClock() ? std::min(first, trace.start) : first;
    }
    for (RankTrace& trace : traces) {
        trace.laidAt = trace.hasWallClock() ? trace.start - first : 0ns;
    }
    return traces;
}

Cells::Cell numberCell(std::optional<double> value, Unit unit)
{
    return {value ? format(*value, unit) : "unknown", value};
}

} // namespace

std::vector<RankTrace> tracesOf(const StoreReader& store, const Run& run)
{
    if (isProfilerRun(run)) {
        return onOwnAxis(rankTracesOf(run));
    }
    std::vector<RankTrace> traces;
    // A merge may bring the same trace again, among others.
    std::set<std::string> seen;
    for (const Run& imported : isWatch(run) ? store.runs() : std::vector<Run>()) {
        if (isProfilerRun(imported) && !imported.exclusion && watchOf(imported) == run.uuid) {
            std::ranges::copy_if(rankTracesOf(imported), std::back_inserter(traces),
                                 [&](const RankTrace& trace) { return seen.insert(trace.identity()).second; });
        }
    }
    std::ranges::stable_sort(traces, {}, [](const RankTrace& trace) { return std::pair(trace.rank, trace.start); });
    return traces;
}

std::optional<Run> watchUnder(const StoreReader& store, const Run& imported)
{
    std::vector<Run> runs = watchOf(imported).empty() ? std::vector<Run>() : store.runs();
    const auto found = std::ranges::find(runs, watchOf(imported), &Run::uuid);
    return found == runs.end() ? std::nullopt : std::optional(std::move(*found));
}

std::vector<Run> jobsAmong(std::span<const Run> runs)
{
    std::vector<Run> jobs;
    std::ranges::copy_if(runs, std::back_inserter(jobs), [&](const Run& run) {
        return isProfilerRun(run) ? std::ranges::find(runs, watchOf(run), &Run::uuid) == runs.end() : isWatch(run);
    });
    return jobs;
}

std::vector<RunDetail::Statement> statementsOnTraces(const StoreReader& store, const Run& run)
{
    const std::vector<RankTrace> traces = tracesOf(store, run);
    if (traces.empty()) {
        return {};
    }
    std::string body = stallFinding(traces) + " See Telemetry for its course, and Nodes for each rank.";
    if (const std::optional<Run> watch = watchUnder(store, run)) {
        body += fmt::format(" Run {} has it beside the job's telemetry.", watch->id);
    }
    std::vector<RunDetail::Statement> all{{Concern::None, "Imported from PyTorch's profiler", body}};
    for (const Caveat& caveat : caveatsOnTraces(traces)) {
        all.push_back({Concern::Doubt, "Caveat: " + replaceAll(caveat.code, "_", " "), caveat.message});
    }
    return all;
}

SignalFigure stallFigureOf(const Run& run, std::size_t candidate, std::span<const RankTrace> traces)
{
    const StallFigure figure = leadingFigureOf(traces);
    SignalFigure plot{.title = fmt::format("{}, by PyTorch's profiler{}", figure.label,
                                           run.simulated() ? ", on simulated storage" : ""),
                      .unit = Unit::Percent,
                      .absence = "The traces give no figure in this time."};
    std::vector<Point> points = courseOf(traces, figure);
    if (!points.empty()) {
        plot.series.push_back({run.candidate, candidate, std::move(points), run.simulated()});
    }
    return plot;
}

CaptionedCells rankCellsOf(std::span<const RankTrace> traces)
{
    Cells cells{.columns = {{"Trace"},
                            {"Host"},
                            {measuredStall.label, true, true, Unit::Percent},
                            {loaderWait.label, true, true, Unit::Percent},
                            {gpuIdle.label, true, true, Unit::Percent},
                            {"Steps", true},
                            {"Step, median", true, true, Unit::Nanoseconds},
                            {"File"}}};
    for (const RankTrace& trace : traces) {
        const StallShares shares = sharesOf(trace.times());
        const std::optional<double> step =
            trace.steps.count > 0 ? std::optional(static_cast<double>(trace.steps.median.count())) : std::nullopt;
        cells.rows.push_back({{trace.name(cells.rows.size())},
                              {trace.host.empty() ? "unknown" : trace.host},
                              numberCell(shares.stall, Unit::Percent),
                              numberCell(shares.wait, Unit::Percent),
                              numberCell(shares.idle, Unit::Percent),
                              cellOf(static_cast<std::int64_t>(trace.steps.count)),
                              numberCell(step, Unit::Nanoseconds),
                              {trace.file}});
    }
    std::ranges::stable_sort(cells.rows, std::greater(),
                             [](const auto& row) { return std::pair(row[2].number, row[3].number); });
    return {std::move(cells), fmt::format("From {} of PyTorch's profiler, each as a whole. Stall is the time in which "
                                          "the host waited for the DataLoader and the GPU ran nothing.",
                                          plural(traces.size(), "trace"))};
}

} // namespace fg
