#include "core/analysis/decision/cost_model.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/decision/amounts.h"
#include "core/decision/grounds.h"
#include "core/decision/growth_tables.h"
#include "core/decision/topics.h"
#include "core/measure/lists.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

std::string_view wayName(bool converged)
{
    return converged ? "converged" : "disaggregated";
}

std::string strandingFinding(const Growth& growth)
{
    const auto known = std::ranges::find_if(growth.years.rbegin(), growth.years.rend(), [](const GrowthYear& year) {
        return year.converged.nodes && year.disaggregated.nodes;
    });
    std::vector<std::string> parts;
    if (known != growth.years.rend()) {
        const Build& build = known->converged;
        parts.push_back(fmt::format(
            "{} converged takes {} and strands {} and {}; disaggregated takes {}{}{}.",
            known->year == 0 ? "Today," : fmt::format("By year {},", known->year), countedText(*build.nodes, "node"),
            countedText(*build.strandedGpus, "GPU"), amountText(*build.strandedBytes / 1e12, "TB"),
            countedText(*known->disaggregated.nodes, "node"),
            known->disaggregated.units ? " and " + countedText(*known->disaggregated.units, "storage unit") : "",
            growth.isExtrapolated(*known, build) ? " (extrapolated)" : ""));
    }
    if (const auto full = std::ranges::find_if(growth.years, &GrowthYear::outgrowsNode); full != growth.years.end()) {
        parts.push_back(fmt::format("{} the copy on every node leaves no room on it, so converged cannot be built.",
                                    full->year == 0 ? "Even today" : fmt::format("From year {}", full->year)));
    }
    return parts.empty() ? "What growth takes is not known yet." : join(parts, " ");
}

/// The years for which both ways have a price.
std::span<const GrowthYear> pricedYears(const Growth& growth)
{
    return {growth.years.begin(), std::ranges::find_if(growth.years, [](const GrowthYear& year) {
                return !year.converged.spentSoFar || !year.disaggregated.spentSoFar;
            })};
}

/// As the picture has it, where a year is a tick and not a span.
std::string whenText(const Crossing& crossing)
{
    const int before = crossing.year - 1;
    if (crossing.year - crossing.at < 0.1) {
        return fmt::format("just before year {}", crossing.year);
    }
    if (before == 0) {
        return "between now and year 1";
    }
    return crossing.at - before < 0.1 ? fmt::format("just after year {}", before)
                                      : fmt::format("between years {} and {}", before, crossing.year);
}

/// Empty while every quote has room for the data.
std::string outgrownQuotes(const Grounds& grounds, const Growth& growth)
{
    std::vector<std::string> parts;
    for (const std::string& name : grounds.snapshot.candidates) {
        const std::optional<double> usable = termIn(grounds.terms, "quote", name).number("usable");
        const auto full = std::ranges::find_if(
            growth.years, [&](const GrowthYear& year) { return usable && year.data > *usable * (1 + 1e-9); });
        if (usable && full != growth.years.end()) {
            parts.push_back(fmt::format("{} ({}) {}", name, amountText(*usable / 1e12, "TB"),
                                        full->year == 0 ? "even today" : fmt::format("by year {}", full->year)));
        }
    }
    return parts.empty() ? ""
                         : fmt::format("The data exceeds the usable capacity that is quoted for {}. The totals under "
                                       "Cost include no expansion.",
                                       listText(parts));
}

std::string costFinding(const Growth& growth)
{
    if (pricedYears(growth).empty()) {
        return "";
    }
    const GrowthYear& last = pricedYears(growth).back();
    const double gap = *last.converged.spentSoFar - *last.disaggregated.spentSoFar;
    const std::string when = last.year == 0 ? "Today" : fmt::format("By year {}", last.year);
    const std::string_view mark = growth.isExtrapolated(last, last.converged) ? " (extrapolated)" : "";
    const std::string saving = amountText(std::abs(gap), moneyUnit, growth.currency);
    const std::string text = std::abs(gap) < 0.005 ? fmt::format("{}, both ways to build cost the same{}.", when, mark)
                                                   : fmt::format("{}, {} costs {} less than {}{}.", when,
                                                                 wayName(gap < 0), saving, wayName(gap > 0), mark);
    std::vector<std::string> changes;
    changes.reserve(growth.crossings.size());
    for (const Crossing& crossing : growth.crossings) {
        changes.push_back(fmt::format("{} {}", wayName(crossing.convergedBecomesCheaper), whenText(crossing)));
    }
    if (changes.empty()) {
        return last.year == 0 ? text : text + " The cost curves do not cross in that time.";
    }
    return fmt::format("{} The cost curves cross in favour of {}.", text, listText(changes));
}

std::string extent(const Growth& growth)
{
    if (growth.measuredNodes == 0) {
        return "No run is complete, so every figure is extrapolated.";
    }
    return fmt::format(
        "These figures follow from what was entered. The largest run had {}{}; whatever has more is marked "
        "as extrapolated, since nothing shows that it performs alike.",
        plural(growth.measuredNodes, "node"),
        growth.measuredGpus > 0 ? " and " + plural(growth.measuredGpus, "GPU") : "");
}

doc::Picture curvesOf(const Growth& growth)
{
    doc::ByYear curves{{{"Converged", 0}, {"Disaggregated", 1}}, growth.currency};
    for (const GrowthYear& year : growth.years) {
        const auto x = static_cast<double>(year.year);
        constexpr double gap = std::numeric_limits<double>::quiet_NaN();
        curves.series[0].points.push_back({x, year.converged.spentSoFar.value_or(gap)});
        curves.series[1].points.push_back({x, year.disaggregated.spentSoFar.value_or(gap)});
        if (!curves.extrapolatedFrom &&
            (growth.isExtrapolated(year, year.converged) || growth.isExtrapolated(year, year.disaggregated))) {
            curves.extrapolatedFrom = x;
        }
    }
    for (const Crossing& crossing : growth.crossings) {
        curves.crossings.push_back(crossing.at);
    }
    return {"What has been spent, by year", costFinding(growth), std::move(curves)};
}

std::vector<std::string> gapsOf(const Growth& growth)
{
    std::vector<std::string> gaps;
    for (const bool prices : {false, true}) {
        std::vector<std::string> lacking;
        for (const GrowthInput& input : growth.inputs) {
            if (input.isLacking() && (input.key->type == TermType::Money) == prices) {
                lacking.push_back(midSentence(input.key->label) + (input.table == "cost" ? " (under cost)" : ""));
            }
        }
        if (!lacking.empty()) {
            gaps.push_back(fmt::format("Growth lacks: {}. Enter each to see {}.", join(lacking, ", "),
                                       prices ? "the cost curves" : "all that must be bought"));
        }
    }
    return gaps;
}

} // namespace

Topic growthTopic(const Grounds& grounds)
{
    const std::optional<Growth> growth = growthOf(grounds);
    if (!growth) {
        return {.gaps = {"Growth was not worked out. Enter how your GPUs and data grow."}};
    }
    const std::string stranding = strandingFinding(*growth);
    const std::string cost = costFinding(*growth);
    Topic topic{.findings = {cost.empty() ? stranding : cost}, .gaps = gapsOf(*growth)};
    doc::Blocks& blocks = topic.blocks;
    blocks.emplace_back(doc::Text{stranding, doc::Text::Style::Lead});
    if (pricedYears(*growth).size() > 1) {
        blocks.emplace_back(curvesOf(*growth));
    } else if (!cost.empty()) {
        blocks.emplace_back(doc::Text{cost});
    }
    if (const std::string outgrown = outgrownQuotes(grounds, *growth); !outgrown.empty()) {
        blocks.emplace_back(doc::Text{outgrown, doc::Text::Style::Body, doc::Tone::Doubt});
    }
    blocks.emplace_back(needsTable(*growth));
    blocks.emplace_back(convergedTable(*growth));
    blocks.emplace_back(disaggregatedTable(*growth));
    blocks.emplace_back(doc::Text{extent(*growth), doc::Text::Style::Note});
    blocks.emplace_back(growthInputsTable(grounds, *growth));
    return topic;
}

} // namespace fg
