#include "core/analysis/client.h"
#include "core/analysis/stall_words.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_imported.h"
#include "core/query/evidence_run.h"
#include "core/query/heat.h"
#include "core/query/jobs.h"
#include "core/query/profiled_jobs.h"
#include "core/query/tail.h"
#include "core/query/tick_range.h"
#include "core/record/imported.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

namespace fg {
namespace {

/// A node that is this many times worse than the median is marked.
constexpr double standsOutAt = 2;

Metric metricNamed(const std::string& name)
{
    const std::optional<Metric> metric = Metric::named(name);
    if (!metric) {
        throw BadInput(fmt::format("cannot show {}: there is no such metric. Choose another.", quote(name)));
    }
    return *metric;
}

std::string columnText(const Heat& heat)
{
    double widest = 0;
    for (std::size_t column = 0; column < heat.columns(); ++column) {
        widest = std::max(widest, heat.edges[column + 1] - heat.edges[column]);
    }
    return fmt::format("{:g} s", widest);
}

std::string heatCaption(const RunHeats& heats, const Run& run, const StoreReader& store)
{
    const Heat& coarser = heats.nodes.heat.columns() > 0 ? heats.nodes.heat : heats.latency.heat;
    if (coarser.columns() == 0) {
        return "";
    }
    const std::string own = columnText(coarser);
    const std::string other = columnText(heats.latency.heat);
    const std::string text = own == other ? fmt::format("A column is {}.", own)
                                          : fmt::format("A column is {} by node and {} by latency.", own, other);
    const Grain grain = store.grain(run.id);
    const std::int64_t finest = &coarser == &heats.nodes.heat ? grain.node : grain.pool;
    if (coarser.edges[1] - coarser.edges[0] > toSeconds(finest * run.lead().timeline.interval) * 1.01) {
        return text + " Drag over a time to see it in finer ticks.";
    }
    return text + (finest > 1 ? " This slim copy has nothing finer." : " Drag over a time to zoom in.");
}

/// A node that completed nothing has no percentiles, and must not look the best for it.
Cells::Cell nodeCell(const Metric& metric, const Interval& total, Duration interval)
{
    if (metric.of(total) || total.flow.firstCompletion || std::isnan(tailOf(metric, total, interval))) {
        return cellOf(metric, total);
    }
    const double age = tailOf(metric, total, interval);
    return {.text = "≥ " + format(age, metric.unit()), .number = age, .lowerBound = true};
}

struct NodeTotal {
    const RunNode* node;
    Interval total;
    Cells::Cell figure;
};

std::uint64_t errorsIn(std::span<const NodeTotal> nodes, const std::string& operation)
{
    std::uint64_t errors = 0;
    for (const NodeTotal& node : nodes) {
        const auto tally = node.total.ops.find(operation);
        errors += tally == node.total.ops.end() ? 0 : tally->second.errors;
    }
    return errors;
}

std::optional<double> medianOf(std::span<const NodeTotal> worstFirst)
{
    const auto known =
        std::ranges::count_if(worstFirst, [](const NodeTotal& one) { return one.figure.number.has_value(); });
    // Of two in the middle the better, so that one slow node of two stands out.
    return known > 1 ? worstFirst[known / 2].figure.number : std::nullopt;
}

Cells::Cell againstMedian(const Metric& metric, std::optional<double> value, std::optional<double> median)
{
    if (!value || !median || *median <= 0) {
        return {"–"};
    }
    const double ratio = *value / *median;
    const bool standsOut = metric.lowerIsBetter() ? ratio >= standsOutAt : ratio <= 1 / standsOutAt;
    return {fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 0), ratio, standsOut ? Concern::Doubt : Concern::None};
}

std::vector<Metric> metricsBeside(const RunFocus& focus, const Run& run)
{
    std::vector<Metric> metrics;
    for (const char* statistic : {".p50", ".p99", ".p99.9", ".max", ".iops", ".throughput"}) {
        metrics.push_back(metricNamed(focus.operation + statistic));
    }
    if (gpuCount(run) > 0) {
        metrics.insert(metrics.begin(), metricNamed("gpu.stall"));
    }
    std::erase_if(metrics, [&](const Metric& one) { return !one.meansSomething() || one.name() == focus.metric; });
    return metrics;
}

std::string shortHeading(const Metric& metric, const Run& run)
{
    if (metric.unit() == Unit::Percent) {
        return "Stall, " + stallBasisOf(run);
    }
    if (metric.unit() == Unit::Nanoseconds) {
        return std::string(metric.statistic());
    }
    return metric.unit() == Unit::PerSecond ? "Rate" : "Throughput";
}

Cells nodeCells(const Run& run, const RunFocus& focus, std::span<const NodeTotal> nodes)
{
    const Metric metric = metricNamed(focus.metric);
    const std::vector<Metric> others = metricsBeside(focus, run);
    const bool uneven = std::ranges::any_of(
        nodes, [&](const NodeTotal& one) { return one.total.length != nodes.front().total.length; });
    Cells cells{.columns = {{run.simulated() ? "Node, simulated" : "Node"},
                            {"Rack"},
                            columnOf(metric, asHeading(labelOf(metric, run))),
                            {"To median", true, metric.lowerIsBetter()}}};
    for (const Metric& other : others) {
        cells.columns.push_back(columnOf(other, shortHeading(other, run)));
    }
    cells.columns.insert(cells.columns.end(), {{"Errors", true, true}, {"Depth", true, true}});
    if (uneven) {
        cells.columns.push_back({"Time", true});
    }
    const std::optional<double> median = medianOf(nodes);
    for (const NodeTotal& one : nodes) {
        const auto& [node, total, figure] = one;
        std::vector<Cells::Cell> row{{node->host}, {node->rack}, figure, againstMedian(metric, figure.number, median)};
        for (const Metric& other : others) {
            row.push_back(nodeCell(other, total, run.lead().timeline.interval));
        }
        row.push_back(cellOf(static_cast<std::int64_t>(errorsIn({&one, 1}, focus.operation))));
        row.back().concern = row.back().number > 0 ? Concern::Fault : Concern::None;
        const std::optional<double> depth = depthReached(total, 1);
        row.push_back({depth ? depthText(*depth) : "–", depth});
        if (uneven) {
            row.push_back({formatClock(total.length), toSeconds(total.length)});
        }
        cells.rows.push_back(std::move(row));
    }
    return cells;
}

/// The ticks that a file with this grain gives when it is asked for those.
TickRange widened(TickRange ticks, std::int64_t grain, std::int64_t end)
{
    if (grain == 1 || ticks.to <= 0) {
        return ticks;
    }
    if (grain == 0) {
        return {0, end};
    }
    return {ticks.from / grain * grain, std::min((ticks.to + grain - 1) / grain * grain, end)};
}

} // namespace

RunHeats readRunHeats(const std::filesystem::path& evaluation, const RunFocus& focus)
{
    const StoreReader store(evaluation);
    const Run run = runAt(store, focus.run);
    if (isWatch(run)) {
        return {.nodes = {.absence = noLoadOfOurs}, .latency = {.absence = noLoadOfOurs}};
    }
    const Metric metric = metricNamed(focus.metric);
    const TickRange ticks = ticksOf(focus.window, run.lead().timeline);
    const std::string origin = run.simulated() || isImported(run) ? ", " + originText(run) : "";
    const std::string absence = ticks.from < ticks.to
                                    ? fmt::format("No {} was measured in this time.", operationLabel(focus.operation))
                                    : "This run has no measurements.";
    // Each takes some tenths of a second for hundreds of nodes, and a reader serves one thread.
    std::future<Heat> latency = std::async(std::launch::async, [&] {
        return latencyHeat(StoreReader(evaluation), run, focus.operation, ticks.from, ticks.to);
    });
    RunHeats heats{
        .nodes = {asHeading(labelOf(metric, run)) + " by node" + origin,
                  nodeHeat(store, std::array{&run}, metric, ticks.from, ticks.to), absence},
        .latency = {fmt::format("Share of operations by latency: {}{}", operationLabel(focus.operation), origin),
                    latency.get(), absence}};
    if (store.grain(run.id).node == 0) {
        heats.nodes.absence = "This slim copy has only each node's total, which is under Nodes. Open the full "
                              "evaluation to see them over time.";
    }
    if (hasOnlyTotals(run)) {
        heats.nodes.absence = "The source has no figures over time. Its totals are under Nodes.";
        heats.latency.absence = heats.nodes.absence;
    }
    heats.caption = heatCaption(heats, run, store);
    return heats;
}

CaptionedCells readNodeTable(const std::filesystem::path& evaluation, const RunFocus& focus)
{
    const StoreReader store(evaluation);
    const Run run = runAt(store, focus.run);
    if (isImported(run)) {
        return figuresOfImport(resultOf(store, run));
    }
    if (isWatch(run)) {
        const std::vector<RankTrace> traces = tracesOf(store, run);
        return traces.empty() ? CaptionedCells{.caption = noLoadOfOurs} : rankCellsOf(traces);
    }
    const Metric metric = metricNamed(focus.metric);
    const Timeline& timeline = run.lead().timeline;
    const TickRange asked = ticksOf(focus.window, timeline);
    const auto [from, to] = widened(asked, store.grain(run.id).node, store.pooledEnd(run.id, run.leadStream));
    std::vector<NodeTotal> nodes;
    for (const RunNode& node : run.nodes) {
        Interval total = store.merged(run.id, run.leadStream, nodes.size(), from, to);
        Cells::Cell figure = nodeCell(metric, total, timeline.interval);
        nodes.push_back({&node, std::move(total), std::move(figure)});
    }
    std::ranges::stable_sort(nodes, std::greater(), [&](const NodeTotal& one) {
        return one.figure.number ? *one.figure.number * (metric.lowerIsBetter() ? 1 : -1) : -INFINITY;
    });
    CaptionedCells table{.cells = nodeCells(run, focus, nodes)};
    if (from >= to) {
        table.caption = "This run has no measurements.";
        return table;
    }
    table.caption = fmt::format("{} from {} to {}: {} pooled", asHeading(labelOf(metric, run)),
                                formatClock(timeline.startOf(from)), formatClock(timeline.endOf(to - 1)),
                                metric.text(store.merged(run.id, run.leadStream, std::nullopt, from, to)));
    if (const NodeTotal& worst = nodes.front(); nodes.size() > 1 && worst.figure.number) {
        table.caption += fmt::format(", and {} on {}, the worst node", worst.figure.text, worst.node->host);
    }
    table.caption +=
        from == asked.from && to == asked.to ? "." : ". This slim copy cannot tell a shorter time by node.";
    if (const std::uint64_t errors = errorsIn(nodes, focus.operation); errors > 0) {
        table.caption += fmt::format(" {} failed.", plural(errors, "operation"));
        table.concern = Concern::Doubt;
    }
    if (std::ranges::any_of(table.cells.rows, [](const auto& row) {
            return std::ranges::any_of(row,
                                       [](const Cells::Cell& cell) { return cell.number && cell.text.ends_with('*'); });
        })) {
        table.caption += " * Under ten samples lie beyond this percentile.";
    }
    return table;
}

} // namespace fg
