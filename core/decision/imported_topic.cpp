#include "core/decision/imported_topic.h"

#include "core/analysis/imports.h"
#include "core/decision/cells.h"
#include "core/decision/imported_scores.h"
#include "core/decision/veil.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_run.h"
#include "core/query/summary.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// It keeps the figures. Files, details and jobs' names could name anyone, and no search for names would find all.
void cover(Run& run, const Veil& veil)
{
    ImportRecord record = importOf(run);
    record.files.clear();
    record.details.clear();
    for (std::vector<std::string>* texts : {&record.doubts, &record.otherOptions}) {
        for (std::string& text : *texts) {
            text = veil.words(text);
        }
    }
    run.nodes.front().facts = factsOf(record, {});
    run.streams.front().workload = veil.words(run.lead().workload);
    run.error = veil.words(run.error);
    if (run.exclusion) {
        run.exclusion = veil.words(*run.exclusion);
    }
}

doc::Cell reportedCell(const std::string& name, const Interval& totals)
{
    const std::optional<Metric> metric = Metric::named(name);
    return metric && metric->of(totals) ? figureCell(metric->of(totals), metric->unit()) : doc::Cell();
}

void addRows(doc::Table& table, const Result& result, const Snapshot& snapshot)
{
    const Run& run = result.run;
    const ImportRecord record = importOf(run);
    std::vector<doc::Cell> head{
        countCell(run.id),
        {.text = run.candidate, .note = "imported", .candidate = snapshot.placeOf(run.candidate)},
        {.text = run.lead().workload, .note = record.tool + (run.counts() ? "" : ", " + stateText(run))},
        record.nodeCount ? countCell(*record.nodeCount) : doc::Cell(),
        reportedCell("gpu.stall", result.pooled)};
    const std::size_t columns = head.size();
    std::vector<std::string> operations;
    operations.reserve(result.pooled.ops.size());
    for (const auto& [operation, tally] : result.pooled.ops) {
        operations.push_back(operation);
    }
    operations.resize(std::max<std::size_t>(operations.size(), 1));
    for (const std::string& operation : operations) {
        doc::Row& row = table.rows.emplace_back(doc::Row{std::move(head), &operation == operations.data()});
        head.assign(columns, {});
        const std::optional<double> mean = reportedFigure(result.pooled, operation + ".mean");
        row.cells.insert(row.cells.end(), {{.text = operationLabel(operation)},
                                           reportedCell(operation + ".iops", result.pooled),
                                           reportedCell(operation + ".throughput", result.pooled),
                                           mean ? figureCell(mean, Unit::Nanoseconds) : doc::Cell(),
                                           reportedCell(operation + ".p99", result.pooled)});
    }
}

std::vector<std::string> notesOn(const Result& result, std::span<const MatchedSet> sets)
{
    const Run& run = result.run;
    std::vector<std::string> notes;
    if (run.state != RunState::Complete) {
        notes.push_back(fmt::format("{}: {}", asHeading(std::string(nameOf(run.state))), sentence(run.error)));
    }
    if (run.exclusion) {
        notes.push_back("Excluded: " + sentence(*run.exclusion));
    }
    std::ranges::transform(caveatsOf(result), std::back_inserter(notes), &Caveat::message);
    if (std::string match = run.counts() ? matchOf(run, sets).text() : ""; !match.empty()) {
        notes.push_back(std::move(match));
    }
    return notes;
}

/// Where imported runs match those of other candidates.
void addFindings(doc::List& list, std::span<const MatchedSet> sets, const Snapshot& snapshot)
{
    for (const MatchedSet& set : sets) {
        if (hasImported(set) && std::ranges::count_if(set.entries, &Entry::counts) > 1) {
            const std::vector<Standing> standings = snapshot.standingsIn(set);
            list.items.push_back(fmt::format("{} · {} · {}{}", set.workload,
                                             scaleText(set.scale, set.sample().nodes.size()), limitsOn(standings),
                                             finding(standings)));
        }
    }
}

} // namespace

std::vector<Run> importedRunsOf(const Grounds& grounds)
{
    std::vector<Run> runs = importedRunsBeside(grounds.snapshot);
    if (runs.empty() || (!grounds.audience.vendor && !grounds.audience.hideHosts)) {
        return runs;
    }
    const std::vector<std::string> candidates = grounds.snapshot.store.candidates();
    Audience audience = grounds.audience;
    if (audience.vendor) {
        audience.vendor = candidates.at(grounds.snapshot.placeOf(*audience.vendor));
        std::erase_if(runs, [&](const Run& run) { return run.candidate != *audience.vendor; });
    }
    const Veil veil(audience, candidates, grounds.snapshot.store.runs());
    for (Run& run : runs) {
        const std::ptrdiff_t place = std::ranges::find(candidates, run.candidate) - candidates.begin();
        cover(run, veil);
        run.candidate = grounds.snapshot.candidates.at(place);
    }
    return runs;
}

Topic importedTopic(const Grounds& grounds)
{
    const std::vector<Run> runs = importedRunsOf(grounds);
    if (runs.empty()) {
        return {};
    }
    const Snapshot& snapshot = grounds.snapshot;
    std::vector<MatchedSet> sets = snapshot.sets;
    addImportedSets(sets, runs, snapshot.candidates);

    doc::Table table{.title = "Imported runs, as their sources give them",
                     .columns = {{"Run", Kind::Figures},
                                 {"Candidate"},
                                 {"Workload"},
                                 {"Nodes", Kind::Figures},
                                 {"Stall, emulated", Kind::Figures},
                                 {"Operation"},
                                 {"Rate", Kind::Figures},
                                 {"Throughput", Kind::Figures},
                                 {"Mean", Kind::Figures},
                                 {"p99", Kind::Figures}},
                     .caption = "An empty cell is what the source does not give."};
    doc::List scores;
    doc::List notes;
    std::vector<std::string> candidates;
    std::size_t doubtful = 0;
    for (const Run& run : runs) {
        const Result result = resultOfImport(snapshot.store, run);
        addRows(table, result, snapshot);
        if (const std::string own = importedScoresOf(run); !own.empty()) {
            addOnce(scores.items, fmt::format("{}: {}.", run.candidate, own));
        }
        addOnce(candidates, run.candidate);
        doubtful += caveatsOf(result).empty() ? 0 : 1;
        if (const std::vector<std::string> own = notesOn(result, sets); !own.empty()) {
            notes.items.push_back(fmt::format("Run {}. {}", run.id, join(own, " ")));
        }
    }
    dropEmptyColumns(table);
    doc::List findings;
    addFindings(findings, sets, snapshot);

    Topic topic{
        .findings = {fmt::format("{} of {} {} imported, not measured{}. No verdict or cost rests on {}.",
                                 plural(runs.size(), "run"), listed(candidates, 3), runs.size() == 1 ? "was" : "were",
                                 doubtful == 0 ? "" : fmt::format(", {} with a caveat", doubtful),
                                 runs.size() == 1 ? "it" : "them")}};
    topic.blocks = {doc::Text{topic.findings.front(), doc::Text::Style::Lead}, std::move(table)};
    for (auto& [heading, list] :
         {std::pair{"Scores", scores}, {"Where they match", findings}, {"Doubts and differences", notes}}) {
        if (!list.items.empty()) {
            topic.blocks.insert(topic.blocks.end(), {doc::Heading{heading}, list});
        }
    }
    return topic;
}

} // namespace fg
