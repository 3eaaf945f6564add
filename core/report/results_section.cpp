#include "core/analysis/leader.h"
#include "core/analysis/stall_words.h"
#include "core/analysis/validity.h"
#include "core/decision/cells.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/bucket_tables.h"
#include "core/query/evidence_run.h"
#include "core/query/lines.h"
#include "core/report/card_tables.h"
#include "core/report/description.h"
#include "core/report/laggards.h"
#include "core/report/pictures.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Style = doc::Text::Style;

/// So many workloads get pictures, and so many a line over time. Any other figure can be pinned.
constexpr std::size_t mostPictured = 12;
constexpr std::size_t mostOverTime = 4;

/// The one that is better than every other on the governing metric, as a finding would have it.
const Standing* leaderOf(const Matchup& matchup)
{
    return matchup.metrics.empty() ? nullptr : clearLeaderOn(matchup.metrics.front(), matchup.standings);
}

bool hasInvalidRuns(const Standing& standing)
{
    return std::ranges::any_of(standing.caveats(),
                               [&](const Caveat& caveat) { return isSerious(caveat.code, standing.run()); });
}

/// Empty when nothing is compared.
std::string leadersText(const Material& material, std::size_t mostNames)
{
    std::map<std::size_t, std::vector<std::string>> led;
    std::vector<std::string> open;
    for (const Subject& subject : material.subjects) {
        if (const Standing* leader = leaderOf(subject.main())) {
            led[material.snapshot.placeOf(leader->run().candidate)].push_back(
                subject.name + (hasInvalidRuns(*leader) ? " (by invalid runs)" : ""));
        } else if (subject.main().contenders() > 1) {
            open.push_back(subject.name);
        }
    }
    if (led.size() > 3) {
        const auto most = std::ranges::max_element(led, {}, [](const auto& each) { return each.second.size(); });
        return fmt::format("No candidate leads throughout: {} of them each lead somewhere, and none in more than {} of "
                           "the {} workloads.",
                           led.size(), most->second.size(), material.subjects.size());
    }
    const auto named = [&](std::span<const std::string> names) {
        return names.size() > mostNames ? plural(names.size(), "workload") : listed(names);
    };
    std::vector<std::string> parts;
    parts.reserve(led.size() + 1);
    for (const auto& [place, names] : led) {
        parts.push_back(fmt::format("{} {}in {}", material.snapshot.candidates[place], parts.empty() ? "leads " : "",
                                    named(names)));
    }
    if (!open.empty()) {
        parts.push_back(fmt::format("{} candidate is proven best in {}", parts.empty() ? "No" : "no", named(open)));
    }
    return sentence(join(parts, "; "));
}

doc::Table glanceTable(const Material& material)
{
    doc::Table table{.title = material.titled("Each workload's governing figure"),
                     .columns = {{"Workload"}},
                     .caption = "A figure is marked best only if its lead over every other candidate is proven."};
    for (const std::string& name : material.snapshot.candidates) {
        table.columns.push_back(material.candidateColumn(name, doc::Column::Kind::Figures));
    }
    for (const Subject& subject : material.subjects) {
        const Matchup& matchup = subject.main();
        if (matchup.metrics.empty()) {
            continue;
        }
        const Metric& metric = matchup.metrics.front();
        const Standing* leader = leaderOf(matchup);
        doc::Row& row = table.rows.emplace_back(
            doc::Row{{{.text = subject.name, .note = labelOf(metric, matchup.sample()) + " · " + matchup.where()}}});
        for (const std::string& name : material.snapshot.candidates) {
            const Standing* standing = matchup.standingOf(name);
            doc::Cell& cell =
                row.cells.emplace_back(standing != nullptr ? figureCell(*standing, metric)
                                                           : doc::Cell{.text = "no result", .tone = doc::Tone::Muted});
            if (standing != nullptr && standing == leader) {
                const bool invalid = hasInvalidRuns(*leader);
                cell.note = invalid ? "best, but invalid" : "best";
                cell.tone = invalid ? doc::Tone::Doubt : doc::Tone::Good;
                cell.strong = true;
            }
        }
    }
    explainMarks(table);
    return table;
}

doc::Table operationsTable(const CompareView::Table& given)
{
    // Operations become rows, as there are more of them than fit across a page.
    doc::Table table{.title = given.title, .columns = {{"Operation"}}};
    for (const std::vector<std::string>& row : given.rows) {
        table.columns.push_back({row.front(), doc::Column::Kind::Figures});
    }
    for (std::size_t operation = 1; operation < given.heading.size(); ++operation) {
        doc::Row& own = table.rows.emplace_back(doc::Row{{{.text = given.heading[operation]}}});
        for (const std::vector<std::string>& row : given.rows) {
            own.cells.push_back({.text = row.at(operation)});
        }
    }
    return table;
}

doc::Table bucketTable(const CompareView::Table& given)
{
    doc::Table table{.title = given.title};
    for (const std::string& heading : given.heading) {
        table.columns.push_back(
            {asHeading(heading), table.columns.empty() ? doc::Column::Kind::Words : doc::Column::Kind::Figures});
    }
    for (const std::vector<std::string>& row : given.rows) {
        std::ranges::transform(row, std::back_inserter(table.rows.emplace_back().cells),
                               [](const std::string& text) { return doc::Cell{.text = text}; });
    }
    return table;
}

void addPictures(doc::Blocks& blocks, const Material& material, const Matchup& matchup, bool withTime)
{
    const std::string operation = plotsFor(matchup.sample(), false).operation;
    std::vector<Series> percentiles;
    for (const Standing& standing : matchup.standings) {
        if (standing.run().counts()) {
            percentiles.emplace_back(seriesOf(standing.run(), material.snapshot.placeOf(standing.run().candidate)))
                .points = byPercentile(standing.pooled, operation);
        }
    }
    addInPairs(blocks, {repeatsPicture(material, matchup), percentilePicture(std::move(percentiles), operation)});
    // A few ticks make no line worth a third of a page.
    const Timeline& timeline = matchup.sample().lead().timeline;
    if (withTime && timeline.endTick() >= 10) {
        addInPairs(blocks, {overTime(material, *matchup.set, plotsOf(material, *matchup.set), "tail")});
    }
}

void addSubject(doc::Blocks& blocks, const Material& material, const Subject& subject, std::size_t place)
{
    const Matchup& main = subject.main();
    blocks.insert(blocks.end(), {doc::Heading{subject.name},
                                 doc::Text{std::string(trim(main.view.finding + " " + laggardText(main))), Style::Lead},
                                 doc::Text{descriptionOf(main.sample())}});
    if (!main.metrics.empty()) {
        blocks.emplace_back(figuresTable(material, main));
    }
    Footnotes notes;
    for (const Matchup& matchup : subject.matchups) {
        notes.add(matchup.view, matchup.where());
    }
    notes.addTo(blocks);
    if (place < mostPictured) {
        addPictures(blocks, material, main, place < mostOverTime);
    }
    for (const CompareView::Table& table : main.view.tables) {
        if (table.title.starts_with("p99")) {
            blocks.emplace_back(operationsTable(table));
        } else if (table.title.starts_with(bucketRequestsTitle) || table.heading.front() == endpointHeading) {
            blocks.emplace_back(bucketTable(table));
        }
    }
    if (doc::Table table = governingTable(material, std::span(subject.matchups).subspan(1)); !table.rows.empty()) {
        blocks.emplace_back(std::move(table));
    }
}

/// Sweeps or searches, each with its largest scale first. Returns their findings.
template <class View>
std::vector<std::string> addFamilies(doc::Blocks& blocks, const Material& material, const std::vector<View>& views,
                                     std::optional<doc::Picture> (*pictureOf)(const View&))
{
    std::vector<std::string> names;
    for (const View& view : views) {
        addOnce(names, view.choice.workload);
    }
    std::vector<std::string> findings;
    for (const std::string& name : names) {
        std::vector<const View*> own;
        for (const View& view : views) {
            if (view.choice.workload == name) {
                own.push_back(&view);
            }
        }
        std::ranges::stable_sort(own, std::greater(), [](const View* view) { return view->choice.nodes; });
        std::vector<std::pair<std::string, const CompareView*>> scales;
        Footnotes notes;
        for (const View* view : own) {
            notes.add(view->summary,
                      scales.emplace_back(scaleText(view->choice.scale, view->choice.nodes), &view->summary).first);
        }
        doc::Table table = cardsTable(material, scales);
        table.title = material.titled(asHeading(name));
        blocks.insert(blocks.end(), {doc::Heading{name}, doc::Text{own.front()->summary.finding, Style::Lead}, table});
        notes.addTo(blocks);
        if (findings.size() < mostPictured) {
            addInPairs(blocks, {pictureOf(*own.front())});
        }
        findings.push_back(
            fmt::format("In {} ({}): {}", own.front()->name, scales.front().first, own.front()->summary.finding));
    }
    return findings;
}

} // namespace

Topic resultsSection(const Material& material)
{
    Topic topic;
    if (const std::string leaders = leadersText(material, 3); material.subjects.size() > 1 && !leaders.empty()) {
        topic.blocks = {material.lead(leaders), glanceTable(material)};
        if (material.subjects.size() > 2) {
            topic.findings.push_back((material.simulated.empty() ? "" : "Partly simulated: ") +
                                     leadersText(material, 1));
        }
    }
    std::vector<std::string> others;
    for (const Subject& subject : material.subjects) {
        addSubject(topic.blocks, material, subject, &subject - material.subjects.data());
        // What GPUs wait for comes first.
        const Matchup& main = subject.main();
        (gpuCount(main.sample()) > 0 ? topic.findings : others)
            .push_back(fmt::format(
                "In {} ({}): {}", subject.name, main.where(),
                trim(main.view.finding + " " + (&subject == material.subjects.data() ? laggardText(main) : ""))));
    }
    const std::vector<std::string> knees = addFamilies(topic.blocks, material, material.sweeps, loadPicture);
    std::ranges::move(addFamilies(topic.blocks, material, material.searches, busyPicture),
                      std::back_inserter(topic.findings));
    topic.findings.insert(topic.findings.end(), others.begin(), others.end());
    topic.findings.insert(topic.findings.end(), knees.begin(), knees.end());
    if (material.subjects.size() > mostPictured) {
        topic.blocks.emplace_back(
            doc::Text{fmt::format("Only the first {} workloads are pictured.", mostPictured), Style::Note});
    }
    return topic;
}

} // namespace fg
