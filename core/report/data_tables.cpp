// For a spreadsheet: one fact to a cell, and every row whole in itself, so that it can be sorted and filtered.

#include "core/analysis/emphasis.h"
#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/imported_topic.h"
#include "core/measure/text.h"
#include "core/query/choices.h"
#include "core/query/evidence_run.h"
#include "core/record/bucket_facts.h"
#include "core/record/imported.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// A cell takes some hundred bytes, in every report.
constexpr std::size_t mostNodeRows = 20'000;

std::vector<doc::Column> columnsOf(std::initializer_list<const char*> words, std::initializer_list<const char*> figures)
{
    std::vector<doc::Column> columns;
    columns.reserve(words.size() + figures.size());
    for (const char* title : words) {
        columns.push_back({title});
    }
    for (const char* title : figures) {
        columns.push_back({title, Kind::Figures});
    }
    return columns;
}

doc::Cell valueCell(const std::string& name, const Interval& interval)
{
    const std::optional<Metric> metric = Metric::named(name);
    if (!metric || !metric->meansSomething() || !metric->of(interval)) {
        return {};
    }
    return {.text = metric->text(interval), .number = numberOf(*metric->of(interval), metric->unit())};
}

doc::Cell plainCell(double value, const char* unit, int decimals)
{
    return {.text = fmt::format("{:.{}f}", value, decimals), .number = doc::Number{value, unit, decimals}};
}

std::vector<doc::Cell> cellsOf(const Run& run)
{
    return {countCell(run.id),
            {.text = run.candidate},
            {.text = run.lead().workload},
            {.text = run.scale},
            countCell(run.repeat),
            {.text = stateText(run)},
            {.text = originText(run) + (onRealGpus(run) ? ", real GPUs" : "")}};
}

/// Which of the row's figures are not to be taken as they stand.
doc::Cell doubtsCell(const std::string& operation, const Interval& interval)
{
    std::vector<std::string> doubts;
    for (const char* statistic : {"p50", "p95", "p99", "p99.9", "max"}) {
        const std::optional<Metric> metric = Metric::named(operation + '.' + statistic);
        if (metric && metric->of(interval) && (metric->isLowerBound(interval) || metric->hasFewSamples(interval))) {
            doubts.push_back(
                fmt::format("{}: {}", statistic, metric->isLowerBound(interval) ? "lower bound" : "few samples"));
        }
    }
    return {.text = join(doubts, "; ")};
}

void addFigures(std::vector<doc::Cell>& cells, const std::string& operation, const Interval& interval)
{
    const auto amountCell = [&](std::string_view name) {
        const std::optional<std::uint64_t> amount = amountIn(interval, operation, name);
        return amount && !repeatsOtherSeries(operation) ? countCell(*amount) : doc::Cell();
    };
    cells.insert(cells.end(),
                 {{.text = operation}, doubtsCell(operation, interval), amountCell("count"), amountCell("errors")});
    for (const char* statistic : {".iops", ".throughput", ".p50", ".p95", ".p99", ".p99.9", ".max"}) {
        // A sum down a column must not count a bucket's reads twice.
        const std::string_view name = statistic;
        const bool repeats = repeatsOtherSeries(operation) && (name == ".iops" || name == ".throughput");
        cells.push_back(repeats ? doc::Cell() : valueCell(operation + statistic, interval));
    }
    cells.push_back(valueCell("gpu.stall", interval));
}

doc::Table tableOfRuns(const Material& material, const char* title, const char* second, const char* third)
{
    GpuKinds gpus;
    for (const Run& run : material.snapshot.runs) {
        gpus.add(run);
    }
    for (const Run& run : importedRunsOf(material.grounds)) {
        gpus.emulated = gpus.emulated || valueOf("gpu.stall", material.snapshot.resultOf(run).pooled);
    }
    const std::string stall = "GPU stall, " + gpus.basis();
    return {.title = title,
            .columns = columnsOf(
                {"Run", "Candidate", "Workload", "Scale", "Repeat", "State", "Origin", second, third, "Operation",
                 "Doubts"},
                {"Count", "Errors", "Rate", "Throughput", "p50", "p95", "p99", "p99.9", "max", stall.c_str()})};
}

doc::Table runsTable(const Material& material)
{
    doc::Table table = tableOfRuns(material, "Runs", "Nodes", "Started, UTC");
    table.caption = "A row for each operation of each run, pooled over its nodes.";
    const auto addRun = [&](const Run& run, const Interval& pooled) {
        const auto add = [&](const std::string& operation) {
            std::vector<doc::Cell>& cells = table.rows.emplace_back(doc::Row{cellsOf(run)}).cells;
            cells.insert(cells.end(),
                         {knownNodeCount(run) ? countCell(run.nodes.size()) : doc::Cell(), {.text = run.startedAt}});
            addFigures(cells, operation, pooled);
        };
        for (const auto& [operation, tally] : pooled.ops) {
            add(operation);
        }
        if (pooled.ops.empty()) {
            add("");
        }
    };
    for (const Run& run : material.snapshot.runs) {
        addRun(run, material.resultOf(run).pooled);
    }
    for (const Run& run : importedRunsOf(material.grounds)) {
        addRun(run, material.snapshot.resultOf(run).pooled);
    }
    return table;
}

doc::Table nodesTable(const Material& material)
{
    doc::Table table = tableOfRuns(material, "Nodes", "Node", "Rack");
    table.caption = "A row for each node of each run, with the operation that its workload is about.";
    for (const Run& run : material.snapshot.runs) {
        material.proceed();
        if (table.rows.size() + run.nodes.size() > mostNodeRows) {
            table.caption += fmt::format(" It ends before run {}: `feedgauge results FILE --json` has all.", run.id);
            break;
        }
        const Result& result = material.resultOf(run);
        const std::string operation = emphasisOf(run).latency;
        for (std::size_t node = 0; node < result.nodes.size(); ++node) {
            std::vector<doc::Cell>& cells = table.rows.emplace_back(doc::Row{cellsOf(run)}).cells;
            cells.insert(cells.end(), {{.text = run.nodes[node].host}, {.text = run.nodes[node].rack}});
            addFigures(cells, operation, result.nodes[node]);
        }
    }
    return table;
}

void addEstimate(std::vector<doc::Cell>& cells, const std::optional<Estimate>& estimate, const char* unit)
{
    const bool bounded = estimate && estimate->bounds;
    cells.insert(cells.end(), {estimate ? plainCell(estimate->value, unit, 3) : doc::Cell(),
                               bounded ? plainCell(estimate->bounds->low, unit, 3) : doc::Cell(),
                               bounded ? plainCell(estimate->bounds->high, unit, 3) : doc::Cell()});
}

void addComparisons(doc::Table& table, const MatchedSet& set, const Standing& baseline, const Standing& other)
{
    Interval both = baseline.pooled;
    both.append(other.pooled);
    for (const Metric& metric : Metric::allIn(both)) {
        const Contrast found = contrast(metric, baseline, other);
        std::vector<std::string> doubts;
        if (found.baselineIsLowerBound || found.candidateIsLowerBound) {
            doubts.emplace_back(found.candidateIsLowerBound ? "lower bound" : "baseline is a lower bound");
        }
        if (metric.hasFewSamples(baseline.pooled) || metric.hasFewSamples(other.pooled)) {
            doubts.emplace_back("few samples");
        }
        const auto pooledCell = [&](const Standing& side) {
            return metric.of(side.pooled) ? figureCell(side, metric) : doc::Cell();
        };
        std::vector<doc::Cell> cells{{.text = choiceOf(set).workload},
                                     {.text = set.scale},
                                     {.text = metric.name()},
                                     {.text = baseline.run().candidate},
                                     {.text = other.run().candidate},
                                     {.text = originText(baseline.run().simulated() ? baseline.run() : other.run())},
                                     {.text = std::string(nameOf(found.verdict))},
                                     {.text = join(doubts, "; ")},
                                     pooledCell(baseline),
                                     pooledCell(other)};
        addEstimate(cells, found.ratio, "×");
        addEstimate(cells, found.difference, "points");
        table.rows.push_back({std::move(cells)});
    }
}

doc::Table comparisonsTable(const Material& material)
{
    doc::Table table{
        .title = "Comparisons",
        .columns = columnsOf({"Workload", "Scale", "Metric", "Baseline", "Candidate", "Origin", "Verdict", "Doubts"},
                             {"Baseline's value", "Candidate's value", "Ratio", "Ratio, low", "Ratio, high",
                              "Difference", "Difference, low", "Difference, high"}),
        .caption = "Values are pooled. Ratios and differences are of the repeats' means, with their 95% intervals."};
    for (const MatchedSet& set : material.snapshot.sets) {
        material.proceed();
        const std::vector<Standing>& standings = material.grounds.standingsIn(set);
        const Standing* baseline = material.baselineIn(standings);
        for (const Standing& other : standings) {
            if (baseline != nullptr && &other != baseline && other.run().counts()) {
                addComparisons(table, set, *baseline, other);
            }
        }
    }
    return table;
}

} // namespace

std::vector<doc::Table> dataTables(const Material& material)
{
    std::vector<doc::Table> tables;
    for (const auto tableOf : {comparisonsTable, runsTable, nodesTable}) {
        if (doc::Table table = tableOf(material); !table.rows.empty()) {
            tables.push_back(std::move(table));
        }
    }
    return tables;
}

} // namespace fg
