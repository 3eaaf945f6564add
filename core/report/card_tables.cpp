#include "core/report/card_tables.h"

#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/ratio_note.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_run.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// The parts of stall, which follow them, are in the section on checkpoints.
constexpr std::size_t figuresOnACard = 3;

doc::Table emptyTable(std::string title, std::string first)
{
    return {.title = std::move(title),
            .columns = {{std::move(first)},
                        {"Candidate"},
                        {"Pooled", Kind::Figures},
                        {"95% interval", Kind::Figures},
                        {"Against the baseline"},
                        {"Worst node"}}};
}

void addRows(doc::Table& table, RatioNote& ratios, const Material& material, const Matchup& matchup, std::size_t index,
             const doc::Cell& label)
{
    const Metric& metric = matchup.metrics.at(index);
    const Standing* baseline = material.baselineIn(matchup.standings);
    const bool even = std::ranges::all_of(matchup.standings, [&](const Standing& each) {
        return each.repeats.size() == matchup.standings.front().repeats.size();
    });
    for (std::size_t side = 0; side < matchup.standings.size(); ++side) {
        const Standing& standing = matchup.standings[side];
        const Card& card = matchup.view.cards.at(side);
        const Figure& figure = card.figures.at(index);
        doc::Row& row = table.rows.emplace_back(
            doc::Row{{side == 0 ? label : doc::Cell(), material.candidateCell(card.name)}, side == 0});
        if (!card.complete) {
            row.cells.insert(row.cells.end(), {{.text = "–"}, {}, {.text = card.basis, .tone = doc::Tone::Doubt}, {}});
            continue;
        }
        doc::Cell value = metric.of(standing.pooled) ? figureCell(standing, metric) : doc::Cell{.text = figure.value};
        value.strong = index == 0;
        value.note = even ? "" : plural(standing.repeats.size(), "repeat");
        value.link.choice = matchup.set->key;
        const std::optional<Estimate> mean = meanOfRepeats(metric, standing);
        row.cells.insert(row.cells.end(),
                         {value,
                          {.text = mean && mean->bounds ? boundsText(*mean->bounds, metric.unit()) : ""},
                          verdictCell(figure.comparison, figure.verdict),
                          {.text = figure.worstNode}});
        if (baseline != nullptr) {
            ratios.add(metric, *baseline, standing, figure.comparison);
        }
    }
}

/// The first figure of a sweep's or a search's card is its answer, and the others are what was measured there.
void addFigures(doc::Table& table, const Card& card)
{
    std::vector<doc::Cell>& cells = table.rows.back().cells;
    for (const Figure& figure : card.figures) {
        const Figure& answer = card.figures.front();
        // A search's figures are named after each candidate's own counts. Where it fed no GPU, all were too many.
        const bool own = figure.label.starts_with("busy with ");
        const bool tooMany = own && (&figure != &card.figures[1] || answer.value == "0" || answer.value == "–");
        const std::size_t column = tooMany ? 4 : cells.size();
        table.columns.resize(std::max(table.columns.size(), column + 1), {"", Kind::Figures});
        if (std::string& title = table.columns[column].title; own) {
            title = tooMany ? "Busy with too many" : "Busy with that many";
        } else if (title.empty()) {
            title = figure.label;
        }
        const bool isRange = &figure != &answer && figure.comparison.find(" to ") != std::string::npos;
        std::vector<std::string> notes{own ? figure.label.substr(figure.label.find(' ') + 1) : "",
                                       (isRange ? "repeats: " : "") + figure.comparison, figure.worstNode};
        std::erase(notes, "");
        cells.resize(column);
        cells.push_back(
            {.text = figure.value + (figure.fewSamples ? " (few samples)" : ""), .note = join(notes, "\n")});
    }
}

std::string textOf(std::string_view message, std::span<const std::string> candidates, const std::string& where,
                   std::span<const std::string> elsewhere)
{
    return fmt::format("{}, {}: {}{}", listed(candidates), where, sentence(printable(message, 700)),
                       elsewhere.empty() ? "" : fmt::format(" Likewise {}.", listed(elsewhere)));
}

} // namespace

doc::Table figuresTable(const Material& material, const Matchup& matchup)
{
    doc::Table table = emptyTable(material.titled(asHeading(matchup.where())), "Figure");
    RatioNote ratios;
    for (std::size_t index = 0; index < std::min(matchup.metrics.size(), figuresOnACard); ++index) {
        addRows(table, ratios, material, matchup, index,
                {.text = asHeading(matchup.view.cards.front().figures.at(index).label), .strong = index == 0});
    }
    table.caption = sentence(matchup.view.match);
    ratios.addTo(table);
    dropEmptyColumns(table);
    explainMarks(table);
    return table;
}

doc::Table governingTable(const Material& material, std::span<const Matchup> matchups)
{
    std::vector<std::string> figures;
    for (const Matchup& matchup : matchups) {
        addOnce(figures, matchup.metrics.empty() ? "" : phraseOf(matchup.metrics.front(), matchup.sample()));
    }
    doc::Table table = emptyTable(material.titled(asHeading(listed(figures)) + " at the other scales"), "Scale");
    RatioNote ratios;
    std::vector<std::string> matches;
    for (const Matchup& matchup : matchups) {
        if (!matchup.metrics.empty()) {
            addRows(table, ratios, material, matchup, 0,
                    {.text = asHeading(matchup.where()),
                     .note = figures.size() > 1 ? labelOf(matchup.metrics.front(), matchup.sample()) : ""});
            addOnce(matches, sentence(matchup.view.match));
        }
    }
    table.caption = join(matches, " ");
    ratios.addTo(table);
    dropEmptyColumns(table);
    explainMarks(table);
    return table;
}

doc::Table cardsTable(const Material& material, std::span<const std::pair<std::string, const CompareView*>> scales)
{
    doc::Table table{.columns = {{"Scale"}, {"Candidate"}}};
    std::vector<std::string> matches;
    for (const auto& [where, view] : scales) {
        addOnce(matches, sentence(view->match));
        for (const Card& card : view->cards) {
            const bool first = &card == view->cards.data();
            table.rows.push_back({{{.text = first ? asHeading(where) : ""}, material.candidateCell(card.name)}, first});
            addFigures(table, card);
        }
    }
    for (doc::Row& row : table.rows) {
        row.cells.resize(table.columns.size());
    }
    dropEmptyColumns(table);
    table.caption =
        join(matches, " ") + " A range of repeats is from the lowest to the highest, and is not a 95% interval.";
    return table;
}

void Footnotes::add(std::vector<Note>& notes, const Caveat& caveat, const std::string& name, const std::string& where)
{
    // Each run that is left out has a reason of its own.
    const bool particular = caveat.code.empty() || caveat.code.ends_with("_run");
    const auto same = std::ranges::find_if(notes, [&](const Note& note) {
        return particular ? note.message == caveat.message : note.code == caveat.code;
    });
    if (same == notes.end()) {
        notes.push_back({caveat.code, caveat.message, where, {name}});
    } else if (same->where == where && same->message == caveat.message) {
        same->candidates.push_back(name);
    } else {
        same->elsewhere.push_back(fmt::format("{} ({})", name, where));
    }
}

void Footnotes::add(const CompareView& view, const std::string& where)
{
    for (const Card& card : view.cards) {
        for (const Caveat& caveat : card.caveats) {
            add(caveats_, caveat, card.name, where);
        }
        for (const std::string& remark : card.remarks) {
            // The section on interference has these.
            if (!remark.starts_with("Alone, ")) {
                add(remarks_, {.message = remark}, card.name, where);
            }
        }
    }
}

void Footnotes::addTo(doc::Blocks& blocks) const
{
    const auto linesOf = [](std::span<const Note> notes) {
        std::vector<std::string> lines;
        lines.reserve(notes.size());
        for (const Note& note : notes) {
            lines.push_back(textOf(note.message, note.candidates, note.where, note.elsewhere));
        }
        return join(lines, "\n");
    };
    if (!caveats_.empty()) {
        blocks.emplace_back(
            doc::Text{"Reasons for doubt\n" + linesOf(caveats_), doc::Text::Style::Note, doc::Tone::Doubt});
    }
    if (!remarks_.empty()) {
        blocks.emplace_back(doc::Text{linesOf(remarks_), doc::Text::Style::Note});
    }
}

} // namespace fg
