#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/imported_topic.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/appraiser.h"
#include "core/query/evidence_run.h"
#include "core/record/run_label.h"
#include "core/record/scales.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// About twenty pages.
constexpr std::size_t mostListed = 800;

/// Why each run that does not count does not, and people's notes.
doc::Table remarksTable(const Material& material, const std::set<RunId>& compared)
{
    doc::Table table{.title = "Runs that are left out, and notes",
                     .columns = {{"Run", Kind::Figures}, {"Candidate"}, {"What"}, {"Reason or note"}}};
    for (const Run& run : material.snapshot.runs) {
        if (run.leadStream != 0) {
            continue;
        }
        const auto add = [&](const std::string& what, std::string_view text, doc::Tone tone) {
            table.rows.push_back({{countCell(run.id),
                                   material.candidateCell(run.candidate),
                                   {.text = what, .tone = tone},
                                   {.text = printable(text)}}});
        };
        if (run.state != RunState::Complete) {
            add(std::string(nameOf(run.state)), run.error.empty() ? "It did not reach its end." : run.error,
                run.state == RunState::Failed ? doc::Tone::Bad : doc::Tone::Doubt);
        }
        if (run.exclusion) {
            add("excluded", *run.exclusion, doc::Tone::Doubt);
        } else if (run.counts() && !compared.contains(run.id)) {
            add("replaced", "Later runs of the same workload are used in its place.", doc::Tone::Doubt);
        }
        for (const RunNote& note : material.grounds.notes) {
            if (note.run == run.id) {
                add(note.at < 0ns ? "note in warm-up" : "note at " + formatClock(note.at), note.text, doc::Tone::Plain);
            }
        }
    }
    return table;
}

/// With the codes that decide it. The state says why a run is incomplete.
doc::Cell validityCell(const Appraisal& appraisal)
{
    if (appraisal.validity == Validity::Incomplete) {
        return {.text = "–"};
    }
    const doc::Tone doubt = appraisal.validity == Validity::Invalid ? doc::Tone::Bad : doc::Tone::Doubt;
    return {.text = std::string(nameOf(appraisal.validity)),
            .note = replaceAll(join(appraisal.deciding, ", "), "_", " "),
            .tone = appraisal.validity == Validity::Sound ? doc::Tone::Plain : doubt};
}

doc::Row rowOf(const Material& material, const Run& run, bool compared)
{
    const std::optional<Metric> metric = Metric::named(run.lead().governingMetric);
    const Interval& pooled = material.resultOf(run).pooled;
    doc::Cell figure{.text = "–"};
    if (metric && metric->of(pooled)) {
        figure = figureCell(metric->of(pooled), metric->unit());
        figure.text = metric->text(pooled);
    }
    const std::string started =
        replaceAll(run.startedAt.substr(0, std::string_view("2026-01-02T03:04").size()), "T", " ");
    return {{countCell(run.id),
             {.text = started},
             material.candidateCell(run.candidate),
             countCell(run.repeat),
             figure,
             {.text = run.counts() && !compared ? "replaced" : stateText(run),
              .tone = compared ? doc::Tone::Plain : doc::Tone::Doubt}}};
}

doc::Table runsTable(const Material& material, const std::set<RunId>& compared)
{
    doc::Table table{.title = material.titled("Each run's governing figure"),
                     .columns = {{"Workload"},
                                 {"Run", Kind::Figures},
                                 {"Started, UTC", Kind::Figures},
                                 {"Candidate"},
                                 {"Repeat", Kind::Figures},
                                 {"Figure", Kind::Figures},
                                 {"State"},
                                 {"Validity"}}};
    Appraiser appraiser(material.snapshot, material.grounds.standingsIn);
    std::vector<std::string> groups;
    std::map<std::string, std::vector<const Run*>> runs;
    for (const Run& run : material.snapshot.runs) {
        const std::optional<Metric> metric = Metric::named(run.lead().governingMetric);
        const std::string group =
            fmt::format("{} · {} · {}", run.lead().workload, scaleLabel(run.scale, run.nodes.front().host),
                        metric ? labelOf(*metric, run) : "–");
        addOnce(groups, group);
        runs[group].push_back(&run);
    }
    for (const std::string& group : groups) {
        for (const Run* run : runs[group]) {
            if (table.rows.size() == mostListed) {
                table.caption = fmt::format("The first {} of {}. The report's spreadsheet lists all.", mostListed,
                                            material.snapshot.runs.size());
                return table;
            }
            doc::Row& row = table.rows.emplace_back(rowOf(material, *run, compared.contains(run->id)));
            row.cells.push_back(validityCell(appraiser.of(material.resultOf(*run))));
            row.startsGroup = run == runs[group].front();
            row.cells.insert(row.cells.begin(), {.text = row.startsGroup ? group : ""});
        }
    }
    return table;
}

/// Each node's last complete run alone. Those are in no matched set.
void addRunsAlone(std::set<RunId>& compared, std::span<const Run> runs)
{
    std::set<std::tuple<std::string, std::string, std::string, int>> seen;
    for (const Run& run : runs | std::views::reverse) {
        if (run.scale == eachAlone && run.counts() &&
            seen.emplace(run.candidate, run.lead().workload, run.nodes.front().host, run.repeat).second) {
            compared.insert(run.id);
        }
    }
}

} // namespace

Topic runsSection(const Material& material)
{
    std::set<RunId> all;
    std::ranges::transform(material.snapshot.runs, std::inserter(all, all.end()), &Run::id);
    if (all.empty()) {
        return {};
    }
    std::set<RunId> compared;
    for (const MatchedSet* set : material.snapshot.setsAndTrials()) {
        for (const Entry& entry : set->entries) {
            if (entry.counts()) {
                std::ranges::transform(entry.runs, std::inserter(compared, compared.end()), &Run::id);
            }
        }
    }
    addRunsAlone(compared, material.snapshot.runs);
    std::map<std::string, std::size_t> states;
    for (const Run& run : material.snapshot.runs) {
        if (run.leadStream == 0 && !compared.contains(run.id)) {
            const std::string state = run.counts() ? "replaced by later ones" : std::string(nameOf(run.state));
            ++states[run.exclusion ? "excluded" : state];
        }
    }
    std::vector<std::string> parts;
    parts.reserve(states.size());
    for (const auto& [state, count] : states) {
        parts.push_back(fmt::format("{} {}", count, state));
    }
    Topic topic;
    std::string text =
        fmt::format("The evaluation has {}. None failed, and none is left out.",
                    plural(all.size(), importedRunsOf(material.grounds).empty() ? "run" : "measured run"));
    if (!parts.empty()) {
        const std::size_t others = all.size() - compared.size();
        topic.findings.push_back(fmt::format("{} of {} {} not count: {}", others, plural(all.size(), "run"),
                                             others == 1 ? "does" : "do", listed(parts)));
        text = sentence(topic.findings.back());
    }
    topic.blocks = {doc::Text{text, doc::Text::Style::Lead}};
    if (doc::Table remarks = remarksTable(material, compared); !remarks.rows.empty()) {
        remarks.title = parts.empty() ? "Notes" : remarks.title;
        topic.blocks.emplace_back(std::move(remarks));
    }
    topic.blocks.emplace_back(runsTable(material, compared));
    return topic;
}

} // namespace fg
