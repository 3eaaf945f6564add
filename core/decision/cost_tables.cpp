#include "core/decision/cost_tables.h"

#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/stall_words.h"
#include "core/decision/amounts.h"
#include "core/decision/cells.h"
#include "core/decision/cost_words.h"
#include "core/decision/grounds.h"
#include "core/measure/units.h"
#include "core/terms/tables.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

std::string cellName(std::size_t place, std::string_view key)
{
    static const Amounts widest{{std::string(withBucketsKey), 1}};
    const bool shared = std::ranges::any_of(costInputs(widest),
                                            [&](const CostInput& input) { return input.shared && input.key == key; });
    return shared ? fmt::format("cost.{}", key) : fmt::format("cost.{}.{}", place, key);
}

const CostFigure& resultNamed(const CostComparison& cost, std::string_view key)
{
    return *std::ranges::find(costResults(cost.model()), key, &CostFigure::key);
}

doc::Cell inputCell(const Grounds& grounds, const CostComparison& cost, std::size_t place, const CostInput& input)
{
    const CandidateCost& candidate = cost.candidates[place];
    doc::Cell cell = amountCell(amountIn(candidate.amounts, input.key), input.unit, cost.currency);
    cell.name = cellName(place, input.key);
    cell.link.term = (input.shared ? termIn(grounds.terms, "cost") : termIn(grounds.terms, "quote", candidate.name)).id;
    const auto needs = [&](const CandidateCost& one) {
        const std::vector<const CostInput*> lacking = lackingFor("per_usable_gb", one.amounts);
        return std::ranges::find(lacking, &input) != lacking.end();
    };
    if (input.shared ? std::ranges::any_of(cost.candidates, needs) : needs(candidate)) {
        cell.tone = doc::Tone::Doubt;
    } else if (!cell.number) {
        cell.text = "not needed";
    }
    if (!input.measured.empty() && candidate.amounts.contains(input.key) && cell.number->value > 0) {
        const MatchedSet* set = input.measured.ends_with("read") ? cost.requestRuns.reads : cost.requestRuns.writes;
        cell.link = {.choice = set->key};
        cell.note = "measured";
    }
    // Whoever fills it in, in a spreadsheet, must know the unit.
    if (!cell.number && (input.termUnits != 1 || input.unit == "%")) {
        cell.note = fmt::format("in {}", input.unit);
    }
    return cell;
}

doc::Table byCandidate(const Grounds& grounds, const CostComparison& cost, std::string title, std::string corner)
{
    doc::Table table{std::move(title), {{std::move(corner)}}};
    for (const CandidateCost& candidate : cost.candidates) {
        table.columns.push_back(grounds.candidateColumn(candidate.name, Kind::Figures));
    }
    return table;
}

template <class CellAt>
doc::Row rowOf(const CostComparison& cost, doc::Cell label, CellAt cellAt)
{
    doc::Row row{{std::move(label)}};
    for (std::size_t place = 0; place < cost.candidates.size(); ++place) {
        row.cells.push_back(cellAt(place));
    }
    return row;
}

doc::Row figureRow(const CostComparison& cost, const CostFigure& figure)
{
    const bool total = figure.key == "total";
    doc::Row row = rowOf(cost, {.text = std::string(figure.label), .strong = total}, [&](std::size_t place) {
        doc::Cell cell = costCell(cost, place, figure);
        cell.name = cellName(place, figure.key);
        cell.strong = total;
        return cell;
    });
    row.startsGroup = total;
    return row;
}

doc::Cell stallCell(const Grounds& grounds, const CostComparison& cost, std::size_t place)
{
    const PricedStall& stall = cost.candidates[place].stall;
    doc::Cell cell = inputCell(grounds, cost, place, costInput("stall"));
    if (stall.percent && !stall.entered) {
        cell.text = (stall.lowerBound ? "≥ " : "") + format(*stall.percent, Unit::Percent);
        cell.number = numberOf(*stall.percent, Unit::Percent);
        cell.link = {.choice = cost.stallRuns.set->key};
    }
    return cell;
}

doc::Cell intervalCell(const PricedStall& stall)
{
    if (!stall.interval) {
        return {.text = stall.repeats == 1 ? "one repeat" : "none", .tone = doc::Tone::Muted};
    }
    return {.text = boundsText(*stall.interval, Unit::Percent), .note = fmt::format("{} repeats", stall.repeats)};
}

doc::Cell originCell(const PricedStall& stall)
{
    if (!stall.percent) {
        return {.text = "no matched run", .tone = doc::Tone::Muted};
    }
    const bool replaces = stall.entered && stall.ofRuns;
    return {.text = stall.origin(),
            .note = replaces ? fmt::format("in place of {}, {}", format(*stall.ofRuns, Unit::Percent),
                                           GpuKinds{.real = stall.ofRealGpus}.basis())
                             : ""};
}

} // namespace

doc::Cell costCell(const CostComparison& cost, std::size_t place, const CostFigure& figure)
{
    const CandidateCost& candidate = cost.candidates[place];
    doc::Cell cell = amountCell(amountIn(candidate.amounts, figure.key), figure.unit, cost.currency);
    cell.formula = withNames(figure.formula, [&](const std::string& key) { return "{" + cellName(place, key) + "}"; });
    if (!cell.number) {
        const std::vector<const CostInput*> lacking = lackingFor(figure.key, candidate.amounts);
        if (figure.key == "total") {
            cell.note = knownCost(candidate.amounts) > 0 ? totalText(cost, candidate) : "";
        } else if (lacking.empty()) {
            cell.note = "no GPU is ever busy";
        } else if (lacking.size() <= 2) {
            cell.note = "needs " + labelsOf(lacking);
        } else {
            cell.note = fmt::format("needs {} inputs", lacking.size());
        }
    } else if (candidate.stall.lowerBound) {
        Amounts worse = candidate.amounts;
        worse["stall"] = (worse["stall"] + 100) / 2;
        const double then = amountIn(withCost(std::move(worse)), figure.key).value_or(cell.number->value);
        if (then != cell.number->value) {
            cell.text.insert(0, then > cell.number->value ? "≥ " : "≤ ");
        }
    }
    if (figure.key == "stall_cost" && cell.number) {
        cell.note = candidate.stall.origin();
    }
    return cell;
}

doc::Table breakdownTable(const Grounds& grounds, const CostComparison& cost)
{
    doc::Table table = byCandidate(grounds, cost, "Cost" + overPeriod(cost) + ", line by line", "Line");
    for (const CostFigure& line : costLines(cost.model())) {
        table.rows.push_back(figureRow(cost, line));
    }
    for (const std::string_view key : {"total", "per_usable_gb", "busy_gpu_hours", "per_busy_gpu_hour"}) {
        table.rows.push_back(figureRow(cost, resultNamed(cost, key)));
    }
    table.caption =
        "A year has 8,760 hours, a GB is 1,000,000,000 bytes, and nothing is discounted. Busy GPU-hours are "
        "those in use, less the stall. The cost per busy GPU-hour is the total, lost GPU time included, "
        "over those hours: what the storage adds to the price of a GPU-hour that does work. That price "
        "itself is not in it.";
    return table;
}

doc::Table stallTable(const Grounds& grounds, const CostComparison& cost)
{
    const CostFigure& perYear = resultNamed(cost, "stall_cost_per_year");
    doc::Table table{"The stall that is priced",
                     {{"Candidate"},
                      {"GPU stall", Kind::Figures},
                      {"95% interval", Kind::Figures},
                      {std::string(perYear.label), Kind::Figures},
                      {"Origin"}}};
    for (std::size_t place = 0; place < cost.candidates.size(); ++place) {
        const CandidateCost& candidate = cost.candidates[place];
        table.rows.push_back(
            {{grounds.candidateCell(candidate.name), stallCell(grounds, cost, place), intervalCell(candidate.stall),
              costCell(cost, place, perYear), originCell(candidate.stall)}});
    }
    table.caption = "The loss is GPUs × the price of a GPU-hour × 8,760 hours × the share in use × the stall, as if "
                    "every job stalled alike.";
    return table;
}

doc::Table sharedInputsTable(const Grounds& grounds, const CostComparison& cost)
{
    doc::Table table{"Entered for all candidates", {{"Input"}, {"Value", Kind::Figures}, {"Meaning"}}};
    for (const CostInput& input : costInputs(cost.model())) {
        if (input.shared) {
            const std::string help(std::ranges::find(costTable().keys, input.key, &TermKey::name)->help);
            table.rows.push_back({{{std::string(input.label())},
                                   inputCell(grounds, cost, 0, input),
                                   {.text = help, .tone = doc::Tone::Muted}}});
        }
    }
    return table;
}

doc::Table quotesTable(const Grounds& grounds, const CostComparison& cost)
{
    doc::Table table = byCandidate(grounds, cost, "Entered for each candidate", "Input");
    for (const CostInput& input : costInputs(cost.model())) {
        if (!input.shared && input.key != "stall") {
            table.rows.push_back(rowOf(cost, {std::string(input.label())},
                                       [&](std::size_t place) { return inputCell(grounds, cost, place, input); }));
        }
    }
    table.caption = cost.requestRuns.origin();
    for (const CandidateCost& candidate : cost.candidates) {
        if (const std::string note = termIn(grounds.terms, "quote", candidate.name).text("note"); !note.empty()) {
            table.caption += fmt::format("{}{}: {}{}", table.caption.empty() ? "" : " ", candidate.name, note,
                                         note.ends_with('.') ? "" : ".");
        }
    }
    return table;
}

} // namespace fg
