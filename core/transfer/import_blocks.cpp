#include "core/analysis/caveats/imported.h"
#include "core/decision/cells.h"
#include "core/decision/imported_scores.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_run.h"
#include "core/transfer/import_runs.h"
#include "core/transfer/import_traces.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

doc::Cell reportedCell(const Interval& totals, const std::string& name, Unit unit)
{
    const std::optional<double> value = reportedFigure(totals, name);
    return value ? figureCell(value, unit) : doc::Cell();
}

void addRows(doc::Table& table, const Run& run)
{
    const ImportRecord record = importOf(run);
    const Interval totals = reportedTotals(run);
    std::vector<doc::Cell> head{
        {.text = run.lead().workload},
        {.text = record.tool},
        {.text = run.counts() ? "" : stateText(run), .tone = run.counts() ? doc::Tone::Plain : doc::Tone::Bad},
        record.nodeCount ? countCell(*record.nodeCount) : doc::Cell(),
        reportedCell(totals, "gpu.stall", Unit::Percent)};
    const std::size_t columns = head.size();
    for (const auto& [operation, tally] : totals.ops) {
        doc::Row& row = table.rows.emplace_back(doc::Row{std::exchange(head, {})});
        row.cells.resize(columns);
        row.cells.insert(row.cells.end(), {{.text = operationLabel(operation)},
                                           reportedCell(totals, operation + ".iops", Unit::PerSecond),
                                           reportedCell(totals, operation + ".throughput", Unit::BytesPerSecond),
                                           reportedCell(totals, operation + ".mean", Unit::Nanoseconds),
                                           reportedCell(totals, operation + ".p99", Unit::Nanoseconds)});
    }
    if (!head.empty()) {
        head.resize(table.columns.size());
        table.rows.push_back({std::move(head)});
    }
}

doc::Table claimsTable(const ImportPreview& preview)
{
    constexpr auto keys = std::to_array<std::pair<const char*, const char*>>({{"name", "Claim"},
                                                                              {"iops", "IOPS"},
                                                                              {"throughput", "Throughput"},
                                                                              {"latency", "Latency"},
                                                                              {"block_size", "Block size"},
                                                                              {"read_percent", "Reads"},
                                                                              {"pattern", "Pattern"},
                                                                              {"clients", "Clients"}});
    doc::Table table{.title = "Claims"};
    for (const auto& [key, title] : keys) {
        table.columns.push_back({title});
    }
    for (const ImportPreview::Batch& batch : preview.batches) {
        for (const SettingTexts& claim : batch.results.claims) {
            doc::Row& row = table.rows.emplace_back();
            for (const auto& [key, title] : keys) {
                row.cells.push_back({.text = claim.contains(key) ? asName(claim.at(key)) : ""});
            }
        }
    }
    return table;
}

} // namespace

doc::Blocks blocksOf(const ImportPreview& preview)
{
    doc::Table runs{.title = "Runs",
                    .columns = {{"Workload"},
                                {"Tool"},
                                {"State"},
                                {"Nodes", Kind::Figures},
                                {"Stall, emulated", Kind::Figures},
                                {"Op"},
                                {"Rate", Kind::Figures},
                                {"Throughput", Kind::Figures},
                                {"Mean", Kind::Figures},
                                {"p99", Kind::Figures}}};
    std::vector<std::string> scores;
    std::vector<std::string> doubts;
    for (const PreviewedRun& each : runsOf(preview)) {
        const Run& run = each.item.run;
        addRows(runs, run);
        if (const std::string own = importedScoresOf(run); !own.empty()) {
            addOnce(scores, own + '.');
        }
        if (!run.counts()) {
            addOnce(doubts, fmt::format("{}: {}", run.lead().workload, sentence(run.error)));
        }
        for (const Caveat& caveat : caveatsOfImport(run)) {
            addOnce(doubts, fmt::format("{}: {}", run.lead().workload, caveat.message));
        }
    }
    doc::Blocks blocks = blocksOfTraces(preview.traces);
    for (doc::Table table : {std::move(runs), claimsTable(preview)}) {
        if (!table.rows.empty()) {
            dropEmptyColumns(table);
            blocks.emplace_back(std::move(table));
        }
    }
    for (const auto& [heading, items] :
         {std::pair{"Scores", scores}, {"Reasons for doubt", doubts}, {"Notes", preview.notes}}) {
        if (!items.empty()) {
            blocks.insert(blocks.end(), {doc::Heading{heading}, doc::List{items}});
        }
    }
    return blocks;
}

} // namespace fg
