#include "app/cli/blocks_text.h"
#include "app/cli/commands.h"
#include "core/decision/wording.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/query/evidence_causes.h"
#include "core/query/evidence_imported.h"
#include "core/query/evidence_run.h"
#include "core/query/evidence_signals.h"
#include "core/record/imported.h"

#include <fmt/core.h>

namespace fg {
namespace {

void addStatements(doc::Blocks& blocks, const RunDetail& run)
{
    doc::List list;
    for (const RunDetail::Statement& statement : run.statements) {
        list.items.push_back(fmt::format("{} {}", sentence(statement.heading), statement.body));
    }
    blocks.insert(blocks.end(), {doc::Heading{run.title}, std::move(list)});
}

void addCauses(doc::Blocks& blocks, const RunCauses& causes)
{
    blocks.insert(blocks.end(), {doc::Heading{"Why slow"}, doc::Text{causes.table.caption}});
    for (const Diagnosis& diagnosis : causes.diagnoses) {
        doc::List evidence{diagnosis.evidence};
        if (!diagnosis.remedy.empty()) {
            evidence.items.push_back(diagnosis.remedy);
        }
        blocks.insert(blocks.end(), {doc::Text{fmt::format("{}: {} {}", whenText(diagnosis), sentence(diagnosis.cause),
                                                           sentence(diagnosis.symptom))},
                                     std::move(evidence)});
    }
    doc::List alerts;
    for (const Alert& alert : causes.alerts) {
        alerts.items.push_back(fmt::format("{}. {}", alert.heading, alert.detail));
    }
    blocks.emplace_back(doc::Heading{"Alerts"});
    blocks.push_back(alerts.items.empty() ? doc::Block(doc::Text{"None."}) : std::move(alerts));
}

void addCells(doc::Blocks& blocks, const char* heading, const CaptionedCells& found)
{
    doc::Table table{.caption = found.caption};
    for (const Cells::Column& column : found.cells.columns) {
        table.columns.push_back(
            {column.heading, column.numeric ? doc::Column::Kind::Figures : doc::Column::Kind::Words});
    }
    for (const std::vector<Cells::Cell>& cells : found.cells.rows) {
        doc::Row& row = table.rows.emplace_back();
        for (const Cells::Cell& cell : cells) {
            row.cells.push_back({cell.text});
        }
    }
    dropEmptyColumns(table);
    blocks.insert(blocks.end(), {doc::Heading{heading}, std::move(table)});
}

/// False unless the run was imported.
bool addImport(doc::Blocks& blocks, const std::filesystem::path& evaluation, RunId id)
{
    const StoreReader store(evaluation);
    const std::optional<Run> run = store.run(id);
    if (!run || !isImported(*run)) {
        return false;
    }
    const RunDetail detail = readRunDetail(evaluation, {id});
    addStatements(blocks, detail);
    addCells(blocks, "Figures", figuresOfImport(resultOf(store, *run)));
    addCells(blocks, "Settings", {detail.settings});
    addCells(blocks, "Source", detailsOfImport(*run));
    return true;
}

void printBlocks(const doc::Blocks& blocks)
{
    std::string text = blocksText(blocks);
    text.pop_back();
    fmt::print("{}", text);
}

void addSignals(doc::Blocks& blocks, const SignalTable& found)
{
    using Kind = doc::Column::Kind;
    doc::Table table{.columns = {{"Signal"}, {"Mean", Kind::Figures}, {"Peak", Kind::Figures}, {"Peak on"}}};
    doc::List absences;
    for (std::size_t row = 0; row < found.rows.size(); ++row) {
        const std::vector<Cells::Cell>& cells = found.table.cells.rows[row];
        if (found.rows[row].absence.empty()) {
            table.rows.push_back({{{cells[0].text},
                                   {cells[1].text},
                                   {cells[2].text},
                                   {found.nodes.size() > 1 ? found.rows[row].host : ""}}});
        } else {
            absences.items.push_back(found.rows[row].absence);
        }
    }
    dropEmptyColumns(table);
    blocks.insert(blocks.end(), {doc::Heading{"Telemetry"}, doc::Text{found.table.caption}});
    if (!table.rows.empty()) {
        blocks.emplace_back(std::move(table));
    }
    if (!absences.items.empty()) {
        blocks.insert(blocks.end(), {doc::Heading{"Not collected"}, std::move(absences)});
    }
}

} // namespace

Exit explainCommand(const Arguments& arguments)
{
    doc::Blocks blocks;
    if (addImport(blocks, arguments.evaluation, arguments.run)) {
        printBlocks(blocks);
        return Exit::Done;
    }
    for (const ListedRun& run : readRunList(arguments.evaluation).runs) {
        if (run.key.run == arguments.run) {
            addStatements(blocks, readRunDetail(arguments.evaluation, run.key));
            addCauses(blocks, readRunCauses(arguments.evaluation, run.key));
        }
    }
    if (blocks.empty()) {
        throw BadInput(fmt::format("cannot explain run {}: {} has no such run. `feedgauge results` lists them.",
                                   arguments.run, printable(arguments.evaluation)));
    }
    addSignals(blocks, readSignalTable(arguments.evaluation, {arguments.run}, std::nullopt));
    printBlocks(blocks);
    return Exit::Done;
}

} // namespace fg
