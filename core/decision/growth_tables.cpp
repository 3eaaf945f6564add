#include "core/decision/growth_tables.h"

#include "core/analysis/decision/cost_model.h"
#include "core/decision/amounts.h"
#include "core/decision/grounds.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr auto figures = doc::Column::Kind::Figures;

doc::Cell wholeCell(std::optional<double> count)
{
    return amountCell(count, "");
}

doc::Cell sizeCell(std::optional<double> bytes)
{
    return amountCell(bytes ? std::optional(*bytes / 1e12) : std::nullopt, "TB");
}

doc::Cell yearCell(int year, bool extrapolated)
{
    return {yearLabel(year) + (extrapolated ? ", extrapolated" : "")};
}

bool hasPrices(const Growth& growth)
{
    return std::ranges::any_of(
        growth.inputs, [](const GrowthInput& input) { return input.key->type == TermType::Money && input.value; });
}

doc::Cell inputCell(const GrowthInput& input, std::string_view currency)
{
    if (!input.value) {
        return {.text = input.isLacking() ? "unknown" : "no limit",
                .tone = input.isLacking() ? doc::Tone::Doubt : doc::Tone::Muted};
    }
    switch (input.key->type) {
    case TermType::Size:
        return sizeCell(input.value);
    case TermType::Money:
        return amountCell(input.value, moneyUnit, currency);
    case TermType::Percent:
        return amountCell(input.value, "%");
    default:
        return wholeCell(input.value);
    }
}

} // namespace

std::string yearLabel(int year)
{
    return year == 0 ? "Now" : fmt::format("Year {}", year);
}

doc::Table needsTable(const Growth& growth)
{
    doc::Table table{"What is needed", {{"When"}, {"GPUs", figures}, {"Data", figures}}};
    if (hasPrices(growth)) {
        table.title += ", and what is spent by then";
        table.columns.push_back({"Converged", figures});
        table.columns.push_back({"Disaggregated", figures});
        table.caption =
            "Purchases alone, at today's prices: no power, support, staff or stall. Beneath each sum is what "
            "that year adds.";
    }
    for (const GrowthYear& year : growth.years) {
        const bool beyond =
            growth.isExtrapolated(year, year.converged) || growth.isExtrapolated(year, year.disaggregated);
        doc::Row row{{yearCell(year.year, beyond), wholeCell(year.gpus), sizeCell(year.data)}};
        for (const Build* build : {&year.converged, &year.disaggregated}) {
            if (hasPrices(growth)) {
                row.cells.push_back(amountCell(build->spentSoFar, moneyUnit, growth.currency));
                if (build->spent && year.year > 0) {
                    row.cells.back().note = "+" + amountText(*build->spent, moneyUnit, growth.currency);
                }
            }
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

doc::Table convergedTable(const Growth& growth)
{
    doc::Table table{"Converged: drives in the GPU nodes",
                     {{"When"},
                      {"Nodes to buy", figures},
                      {"Nodes", figures},
                      {"Stranded GPUs", figures},
                      {"Stranded capacity", figures},
                      {"Held by copies", figures}},
                     {},
                     "A node brings both GPUs and drives, so the larger need sets their number, and the rest of the "
                     "other is stranded. Copies are the one on every node, and the further copies of the rest."};
    for (const GrowthYear& year : growth.years) {
        const Build& build = year.converged;
        doc::Row row{{yearCell(year.year, growth.isExtrapolated(year, build)), wholeCell(build.nodesBought),
                      wholeCell(build.nodes), wholeCell(build.strandedGpus), sizeCell(build.strandedBytes),
                      sizeCell(year.copiedBytes)}};
        if (year.outgrowsNode) {
            std::fill(row.cells.begin() + 1, row.cells.end(), doc::Cell{.text = "–", .tone = doc::Tone::Muted});
            row.cells[1] = {.text = "does not fit", .tone = doc::Tone::Bad};
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

doc::Table disaggregatedTable(const Growth& growth)
{
    doc::Table table{"Disaggregated: storage of its own",
                     {{"When"},
                      {"Nodes to buy", figures},
                      {"Nodes", figures},
                      {"Units to buy", figures},
                      {"Units", figures},
                      {"Stranded GPUs", figures},
                      {"Stranded capacity", figures}},
                     {},
                     "Nodes are bought for the GPUs, and storage units for the data, which they hold once, and for the "
                     "GPUs that they must feed, where that limit is entered."};
    for (const GrowthYear& year : growth.years) {
        const Build& build = year.disaggregated;
        table.rows.push_back({{yearCell(year.year, growth.isExtrapolated(year, build)), wholeCell(build.nodesBought),
                               wholeCell(build.nodes), wholeCell(build.unitsBought), wholeCell(build.units),
                               wholeCell(build.strandedGpus), sizeCell(build.strandedBytes)}});
    }
    return table;
}

doc::Table growthInputsTable(const Grounds& grounds, const Growth& growth)
{
    doc::Table table{"Entered for growth", {{"Input"}, {"Value", figures}, {"Meaning"}}};
    for (const GrowthInput& input : growth.inputs) {
        doc::Cell value = inputCell(input, growth.currency);
        value.note = input.isDefault ? "by default" : "";
        value.link.term = termIn(grounds.terms, input.table).id;
        table.rows.push_back({{{std::string(input.key->label)},
                               std::move(value),
                               {.text = std::string(input.key->help), .tone = doc::Tone::Muted}},
                              input.table == "growth" && !input.key->heading.empty()});
    }
    return table;
}

} // namespace fg
