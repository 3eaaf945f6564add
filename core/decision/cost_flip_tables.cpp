#include "core/decision/amounts.h"
#include "core/decision/cost_tables.h"
#include "core/decision/cost_words.h"
#include "core/decision/grounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

bool liesAbove(const Sensitivity& sensitivity, const Flip& flip)
{
    return flip.at >= sensitivity.now.value_or(0) * (1 - 1e-9);
}

/// The nearest on each side that changes who is cheapest, or else the nearest of all.
std::vector<Flip> worthShowing(const Sensitivity& sensitivity)
{
    std::vector<Flip> shown;
    for (const Flip& flip : sensitivity.flips) {
        if (flip.forFirstPlace && std::ranges::none_of(shown, [&](const Flip& nearer) {
                return liesAbove(sensitivity, nearer) == liesAbove(sensitivity, flip);
            })) {
            shown.push_back(flip);
        }
    }
    if (shown.empty() && !sensitivity.flips.empty()) {
        shown.push_back(sensitivity.flips.front());
    }
    return shown;
}

/// "Array B is cheapest", "Array B beats Array C".
std::string outcomeOf(const CostComparison& cost, const Sensitivity& sensitivity, const Flip& flip)
{
    const bool above = liesAbove(sensitivity, flip);
    const std::string& winner = cost.candidates[above ? flip.cheaperAbove : flip.cheaperBelow].name;
    const std::string& loser = cost.candidates[above ? flip.cheaperBelow : flip.cheaperAbove].name;
    return flip.forFirstPlace ? winner + " is cheapest" : fmt::format("{} beats {}", winner, loser);
}

doc::Cell flipCell(const CostComparison& cost, const Sensitivity& sensitivity, const Flip& flip)
{
    doc::Cell cell = amountCell(roundedFlip(sensitivity, flip), sensitivity.input->unit, cost.currency);
    cell.text.insert(0, liesAbove(sensitivity, flip) ? "> " : "< ");
    cell.strong = flip.forFirstPlace;
    return cell;
}

doc::Cell withoutFlip(const Sensitivity& sensitivity)
{
    if (sensitivity.lacking.empty()) {
        return {.text = "never", .tone = doc::Tone::Muted};
    }
    return {.text = "unknown", .note = "needs " + labelsOf(sensitivity.lacking), .tone = doc::Tone::Muted};
}

} // namespace

doc::Table sharedFlipsTable(const CostComparison& cost)
{
    doc::Table table{
        "Where a shared input flips the ranking",
        {{"Input"}, {"Now", Kind::Figures}, {"Flips at", Kind::Figures}, {"Change", Kind::Figures}, {"Then"}},
        {},
        "One input changes at a time. \"Never\" means that no value of that input alone flips the ranking."};
    for (const Sensitivity& sensitivity : cost.sensitivities) {
        if (sensitivity.owner) {
            continue;
        }
        const doc::Cell label{std::string(sensitivity.input->label())};
        const doc::Cell now = amountCell(sensitivity.now, sensitivity.input->unit, cost.currency);
        if (sensitivity.flips.empty()) {
            table.rows.push_back({{label, now, withoutFlip(sensitivity), {}, {}}});
        }
        for (const Flip& flip : worthShowing(sensitivity)) {
            table.rows.push_back({{label,
                                   now,
                                   flipCell(cost, sensitivity, flip),
                                   {changeText(sensitivity, flip)},
                                   {outcomeOf(cost, sensitivity, flip)}}});
        }
    }
    return table;
}

doc::Table ownFlipsTable(const Grounds& grounds, const CostComparison& cost)
{
    doc::Table table{"Where a candidate's own input flips the ranking",
                     {{"Input"}},
                     {},
                     "Each is the value at which another candidate becomes the cheapest or, where there is none, the "
                     "nearest at which lower places change."};
    for (const CandidateCost& candidate : cost.candidates) {
        if (candidate.rank) {
            table.columns.push_back(grounds.candidateColumn(candidate.name, Kind::Figures));
        }
    }
    const CostInput* current = nullptr;
    for (const Sensitivity& sensitivity : cost.sensitivities) {
        // Capacity is in no line of the total.
        if (!sensitivity.owner || sensitivity.input->key == "usable") {
            continue;
        }
        if (std::exchange(current, sensitivity.input) != sensitivity.input) {
            table.rows.push_back({{{std::string(current->label())}}});
        }
        doc::Cell cell = withoutFlip(sensitivity);
        if (const std::vector<Flip> flips = worthShowing(sensitivity); !flips.empty()) {
            cell = flipCell(cost, sensitivity, flips.front());
            cell.note = outcomeOf(cost, sensitivity, flips.front());
        }
        table.rows.back().cells.push_back(std::move(cell));
    }
    return table;
}

} // namespace fg
