#include "core/query/evidence_imported.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

constexpr const char* notStated = "not stated";

struct FigureColumn {
    const char* statistic;
    const char* heading;
    Unit unit = Unit::Nanoseconds;
};

constexpr std::array figureColumns{
    FigureColumn{"iops", "Rate", Unit::PerSecond},
    FigureColumn{"throughput", "Throughput", Unit::BytesPerSecond},
    FigureColumn{"mean", "Mean"},
    FigureColumn{"p50", "p50"},
    FigureColumn{"p99", "p99"},
    FigureColumn{"p99.9", "p99.9"},
    FigureColumn{"max", "max"},
};

void addRows(Cells& cells, const std::string& name, const std::string& host, const Interval& interval)
{
    for (const auto& [operation, tally] : interval.ops) {
        std::vector<Cells::Cell> row{{name}, {host}, {operationLabel(operation)}};
        for (const FigureColumn& column : figureColumns) {
            const std::optional<double> value = reportedFigure(interval, operation + '.' + column.statistic);
            row.push_back({value ? format(*value, column.unit) : "–", value});
        }
        const std::optional<std::uint64_t> errors = amountIn(interval, operation, "errors");
        row.push_back(errors ? cellOf(static_cast<std::int64_t>(*errors)) : Cells::Cell{"–"});
        row.back().concern = errors > 0U ? Concern::Fault : Concern::None;
        cells.rows.push_back(std::move(row));
    }
}

std::string filesText(const ImportRecord& record)
{
    if (record.files.empty()) {
        return "a file";
    }
    const std::size_t more = record.files.size() - 1;
    return record.files.front().name + (more > 0 ? " and " + plural(more, "more file") : "");
}

} // namespace

std::vector<RunDetail::Statement> statementsOnImport(const Result& result, const Snapshot& snapshot)
{
    const ImportRecord record = importOf(result.run);
    std::string origin = fmt::format(
        "{} reported these figures, in {}. feedgauge did not see it run, so its cache state, data and clients are "
        "unchecked, and no requirement, claim or cost rests on it.",
        record.tool, filesText(record));
    if (record.figures.contains("gpu.stall")) {
        origin += " The tool emulated its GPUs.";
    }
    std::string match = matchRemark(Standing({result}), snapshot);
    if (match.empty()) {
        match = record.canMatch ? "The evaluation has no other run like it."
                                : "The source does not state all of its settings, so it can match no other run.";
    }
    return {{Concern::None, "Imported", std::move(origin)}, {Concern::None, "Match", std::move(match)}};
}

Cells settingsOfImport(const Run& run)
{
    const ImportRecord record = importOf(run);
    Cells cells{.columns = {{"Setting"}, {"Value"}}};
    const auto add = [&](std::string name, const std::string& value) {
        cells.rows.push_back({{std::move(name)}, {value.empty() ? notStated : value}});
    };
    add("Fingerprint", record.canMatch ? run.fingerprint : "none, as not all settings are stated");
    add("UUID", run.uuid);
    add("Started", run.startedAt);
    add("Path", run.lead().path);
    add("Governing metric", run.lead().governingMetric);
    add("kind", run.lead().kind.empty() ? "none of feedgauge's" : run.lead().kind);
    for (const auto& [name, value] : run.lead().settings) {
        add(name, value);
    }
    for (const std::string& option : record.otherOptions) {
        add("Other option", option);
    }
    return cells;
}

CaptionedCells figuresOfImport(const Result& result)
{
    CaptionedCells table{.cells = {.columns = {{"Job, imported"}, {"Host"}, {"Operation"}}},
                         .caption = "As the source gives them, for the whole time. A dash is what it does not give."};
    for (const FigureColumn& column : figureColumns) {
        table.cells.columns.push_back({column.heading, true, column.unit == Unit::Nanoseconds, column.unit});
    }
    table.cells.columns.push_back({"Errors", true, true});
    addRows(table.cells, "all", "", result.pooled);
    for (const ImportedPart& part : importedPartsOf(result.run)) {
        addRows(table.cells, part.name, part.host, reportedInterval(part.figures, 0s));
    }
    return table;
}

CaptionedCells detailsOfImport(const Run& run)
{
    const ImportRecord record = importOf(run);
    CaptionedCells table{
        .cells = {.columns = {{"Fact"}, {fmt::format("Run {} · {}, imported", run.id, run.candidate)}}},
        .caption = "What the source says of itself. Nothing was collected from its nodes."};
    const auto add = [&](std::string name, std::string value) {
        table.cells.rows.push_back({{std::move(name)}, {std::move(value)}});
    };
    add("Tool", record.tool);
    add("Nodes", record.nodeCount ? std::to_string(*record.nodeCount) : notStated);
    if (record.gpus) {
        add("Emulated GPUs", std::to_string(*record.gpus));
    }
    if (const auto stall = record.figures.find("gpu.stall"); stall != record.figures.end()) {
        add("GPU stall, emulated", format(stall->second, Unit::Percent));
    }
    for (const auto& [label, text] : record.details) {
        add(label, text);
    }
    for (const ImportRecord::File& file : record.files) {
        add("Source file", fmt::format("{} (SHA-256 {})", file.name, file.sha256));
    }
    return table;
}

} // namespace fg
