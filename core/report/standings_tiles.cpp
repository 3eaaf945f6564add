#include "core/report/standings_tiles.h"

#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/cost_words.h"
#include "core/decision/requirements.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_run.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostRows = 8;

/// One thing to know of every candidate.
struct Measure {
    std::string label;
    /// Where it comes from.
    std::string basis;
    /// By candidate.
    std::vector<doc::Cell> cells;
};

Measure scoresOf(const Material& material)
{
    Measure measure{.label = "Requirements met"};
    std::ranges::transform(scorecardOf(material.grounds).scores, std::back_inserter(measure.cells), scoreCell);
    return measure;
}

/// The stall of the first workload with GPUs, or else the first workload's governing figure.
std::optional<Measure> figureOf(const Material& material)
{
    const auto fitOf = [](const Subject& subject) {
        const Matchup& main = subject.main();
        return std::tuple(main.contenders() > 0 && !main.metrics.empty(), gpuCount(main.sample()) > 0,
                          main.contenders());
    };
    const auto subject = std::ranges::max_element(material.subjects, {}, fitOf);
    if (subject == material.subjects.end() || !std::get<0>(fitOf(*subject))) {
        return std::nullopt;
    }
    const Matchup& matchup = subject->main();
    const Metric& metric = matchup.metrics.front();
    const bool stall = metric.unit() == Unit::Percent;
    Measure measure{.label = stall ? "GPU stall" : asHeading(metric.label())};
    measure.basis = fmt::format(
        "{} in {} ({}).",
        stall ? "GPU stall is the share of time that " + gpuNounOf(matchup.sample()) + "s waited for storage"
              : measure.label + " is as measured",
        printable(subject->name, 60), scaleText(matchup.set->scale, matchup.sample().nodes.size()));
    for (const std::string& name : material.snapshot.candidates) {
        const Standing* standing = matchup.standingOf(name);
        measure.cells.push_back(standing != nullptr ? figureCell(*standing, metric)
                                                    : doc::Cell{.text = "no result", .tone = doc::Tone::Muted});
    }
    return measure;
}

/// The total, and its two parts, as a modelled stall can hide who is dearest to buy.
std::vector<Measure> costsOf(const Material& material)
{
    const std::optional<CostComparison> cost = costOf(material.grounds);
    if (!cost || material.grounds.audience.vendor) {
        return {};
    }
    Measure total{.label = "Cost",
                  .basis = fmt::format("Cost{} is what it takes to buy and run, from the prices entered, plus the GPU "
                                       "time that a model says is lost to stall.",
                                       overPeriod(*cost))};
    Measure bare{.label = "Buy and run"};
    Measure stall{.label = "Lost to stall"};
    const auto partText = [&](double amount) {
        const std::string text = sumText(*cost, amount, Detail::Brief);
        return std::string(trim(text.substr(0, text.size() - cost->currency.size())));
    };
    for (const CandidateCost& own : cost->candidates) {
        const std::optional<double> without = own.withoutStall();
        total.cells.push_back({.text = without ? totalText(*cost, own, Detail::Brief) : "unknown"});
        bare.cells.push_back({.text = without ? partText(*without) : ""});
        stall.cells.push_back(
            {.text = without ? (own.isLowerBound() ? "≥ " : "") + partText(own.amounts.at("stall_cost")) : ""});
    }
    if (std::ranges::all_of(bare.cells, &std::string::empty, &doc::Cell::text)) {
        return {total};
    }
    return {total, bare, stall};
}

std::vector<Measure> measuresOf(const Material& material, std::span<const Part> parts)
{
    std::vector<Measure> measures;
    if (!partNamed(parts, "requirements").number.empty()) {
        measures.push_back(scoresOf(material));
    }
    if (std::optional<Measure> figure = figureOf(material)) {
        measures.push_back(std::move(*figure));
    }
    if (!partNamed(parts, "cost").number.empty()) {
        std::ranges::move(costsOf(material), std::back_inserter(measures));
    }
    std::erase_if(measures, [](const Measure& measure) { return measure.cells.empty(); });
    return measures;
}

doc::Tiles tilesOf(const Material& material, std::span<const Measure> measures)
{
    doc::Tiles tiles;
    for (const std::string& name : material.snapshot.candidates) {
        const std::size_t place = tiles.tiles.size();
        doc::Tiles::Tile& tile = tiles.tiles.emplace_back();
        tile.label = material.candidateColumn(name, doc::Column::Kind::Words).title;
        tile.candidate = place;
        tile.figure = measures.front().cells.at(place);
        const bool plain = tile.figure.tone == doc::Tone::Good || tile.figure.note.empty();
        tile.figure.note = measures.front().label + (plain ? "" : ": " + tile.figure.note);
        for (const Measure& measure : measures.subspan(1)) {
            if (!measure.cells.at(place).text.empty()) {
                tile.lines.push_back(measure.label + ": " + measure.cells[place].text);
            }
        }
    }
    return tiles;
}

doc::Table tableOf(const Material& material, std::span<const Measure> measures)
{
    const std::vector<std::string>& names = material.snapshot.candidates;
    doc::Table table{.columns = {{"Candidate"}}};
    for (const Measure& measure : measures) {
        table.columns.push_back({measure.label, doc::Column::Kind::Figures});
    }
    for (std::size_t place = 0; place < names.size(); ++place) {
        const std::size_t room = material.grounds.audience.vendor && *material.grounds.audience.vendor != names[place]
                                     ? mostRows - 1
                                     : mostRows;
        if (names.size() > mostRows && table.rows.size() >= room) {
            continue;
        }
        // One line each, so that eight fit.
        const std::string name = material.candidateColumn(names[place], doc::Column::Kind::Words).title;
        doc::Row& row = table.rows.emplace_back(doc::Row{{{.text = name, .candidate = place}}});
        for (const Measure& measure : measures) {
            doc::Cell& cell = row.cells.emplace_back(measure.cells.at(place));
            cell.text += cell.note.empty() || cell.tone == doc::Tone::Good ? "" : " (" + cell.note + ")";
            cell.note.clear();
        }
    }
    if (table.rows.size() < names.size()) {
        table.caption =
            fmt::format("{} of {} candidates. The following sections have all.", table.rows.size(), names.size());
    }
    return table;
}

} // namespace

doc::Blocks candidatesAtAGlance(const Material& material, std::span<const Part> parts)
{
    const std::vector<Measure> measures = measuresOf(material, parts);
    if (measures.empty()) {
        return {};
    }
    doc::Blocks blocks;
    if (material.snapshot.candidates.size() <= mostTiles) {
        blocks.emplace_back(tilesOf(material, measures));
    } else {
        blocks.emplace_back(tableOf(material, measures));
    }
    std::vector<std::string> bases;
    std::ranges::transform(measures, std::back_inserter(bases), &Measure::basis);
    std::erase(bases, "");
    if (!bases.empty()) {
        blocks.emplace_back(doc::Text{join(bases, " "), doc::Text::Style::Note});
    }
    return blocks;
}

} // namespace fg
