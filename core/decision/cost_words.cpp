#include "core/decision/cost_words.h"

#include "core/analysis/stall_words.h"
#include "core/decision/amounts.h"
#include "core/decision/names_where.h"
#include "core/measure/lists.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

std::string shareText(double percent)
{
    return percent < 0.1 ? "under 0.1%"
                         : amountText(percent < 10 ? std::round(percent * 10) / 10 : std::round(percent), "%");
}

/// "Array C would cost least with a period below 3.1 years (−36%)".
std::string flipText(const CostComparison& cost, const Sensitivity& sensitivity, const Flip& flip)
{
    const CostInput& input = *sensitivity.input;
    const bool above = flip.at > sensitivity.now;
    const std::string owner = sensitivity.owner ? cost.candidates[*sensitivity.owner].name + "'s" : "the";
    std::string subject = owner + " " + midSentence(input.label());
    if (input.key == "years") {
        subject = "a period";
    }
    return fmt::format("{} would cost least with {} {} {} ({})",
                       cost.candidates[above ? flip.cheaperAbove : flip.cheaperBelow].name, subject,
                       above ? "above" : "below", amountText(roundedFlip(sensitivity, flip), input.unit, cost.currency),
                       changeText(sensitivity, flip));
}

/// Those that could cost less than the first, within what is known of the stalls.
std::vector<std::string> challengersIn(const CostComparison& cost)
{
    std::vector<std::string> names;
    for (const OpenOrder& open : cost.openOrders) {
        const std::string& name = cost.candidates[open.dearer].name;
        if (cost.candidates[open.cheaper].rank == 1U && std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    return names;
}

std::string unrankedFinding(const CostComparison& cost, Detail detail)
{
    const auto known = std::ranges::find_if(cost.candidates, [](const auto& one) { return one.total().has_value(); });
    if (known == cost.candidates.end() && cost.candidates.size() > 1) {
        return "No total is known yet, so there is no ranking.";
    }
    const CandidateCost& only = known == cost.candidates.end() ? cost.candidates.front() : *known;
    if (!only.total()) {
        return fmt::format("The cost of {}{} is unknown, for lack of {}.{}", only.name, overPeriod(cost),
                           labelsOf(lackingFor("total", only.amounts)),
                           knownCost(only.amounts) > 0 ? " It is " + totalText(cost, only, detail) + "." : "");
    }
    return fmt::format("{} costs {}{}.{}", only.name, totalText(cost, only, detail), overPeriod(cost),
                       cost.candidates.size() > 1 ? " No other total is known yet, so there is no ranking." : "");
}

} // namespace

std::string sumText(const CostComparison& cost, double amount, Detail detail)
{
    const bool rough = detail == Detail::Brief &&
                       std::ranges::any_of(cost.candidates, [](const auto& one) { return one.stall.extrapolated; });
    return rough ? roughMoneyText(amount, cost.currency) : amountText(amount, moneyUnit, cost.currency);
}

std::string overPeriod(const CostComparison& cost)
{
    return cost.years() ? " over " + amountText(*cost.years(), "years") : "";
}

std::string totalText(const CostComparison& cost, const CandidateCost& candidate, Detail detail)
{
    const std::string amount = sumText(cost, knownCost(candidate.amounts), detail);
    if (!candidate.total()) {
        return knownCost(candidate.amounts) > 0 ? "at least " + amount : "unknown";
    }
    return (candidate.isLowerBound() ? "≥ " : "") + amount;
}

std::string labelsOf(const std::vector<const CostInput*>& inputs)
{
    std::vector<std::string> labels;
    labels.reserve(inputs.size());
    for (const CostInput* input : inputs) {
        labels.push_back(midSentence(input->label()));
    }
    // Some labels have an "and" of their own.
    return join(labels, ", ");
}

std::string changeText(const Sensitivity& sensitivity, const Flip& flip)
{
    const double now = sensitivity.now.value_or(0);
    const double change = std::abs(flip.at - now);
    const std::string_view sign = flip.at < now ? "−" : "+";
    if (sensitivity.input->unit == "%") {
        return fmt::format("{}{:.{}f} points", sign, change, change < 1 ? 2 : 1);
    }
    if (now == 0) {
        return "";
    }
    const double percent = 100 * change / now;
    return fmt::format("{}{}", percent < 0.1 ? "" : sign, shareText(percent));
}

double roundedFlip(const Sensitivity& sensitivity, const Flip& flip)
{
    const double distance = flip.at - sensitivity.now.value_or(0);
    if (flip.at <= 0) {
        return flip.at;
    }
    const double fourFigures = std::pow(10, std::floor(std::log10(flip.at)) - 3);
    double step = fourFigures * (sensitivity.input->unit == moneyUnit ? 10 : 100);
    // A flip that is near needs more figures, or it would seem further than it is.
    while (step > std::abs(distance) / 10 && step > 2 * fourFigures) {
        step /= 10;
    }
    step = sensitivity.input->key == "gpus" && flip.at >= 1 ? 1 : step;
    const double steps = flip.at / step;
    const double away = step * (distance < 0 ? std::floor(steps + 1e-9) : std::ceil(steps - 1e-9));
    return std::min(away, sensitivity.input->most);
}

std::string rankingFinding(const CostComparison& cost, Detail detail)
{
    std::vector<const CandidateCost*> order;
    for (const CandidateCost& candidate : cost.candidates) {
        if (candidate.rank) {
            order.push_back(&candidate);
        }
    }
    if (order.empty()) {
        return unrankedFinding(cost, detail);
    }
    std::ranges::stable_sort(order, {}, &CandidateCost::rank);
    const CandidateCost& first = *order[0];
    const CandidateCost& second = *order[1];
    const std::vector<std::string> unknown =
        namesWhere(cost.candidates, &CandidateCost::name, [](const auto& one) { return !one.rank; });
    const std::vector<std::string> challengers = challengersIn(cost);
    std::string text = unknown.empty() ? "" : "Of the totals that are known, ";
    if (second.rank == first.rank) {
        text += fmt::format(
            "{} tie for the least cost{}, at {}.",
            listText(namesWhere(cost.candidates, &CandidateCost::name, [](const auto& one) { return one.rank == 1U; })),
            overPeriod(cost), totalText(cost, first, detail));
    } else {
        const double saving = *second.total() - *first.total();
        text += fmt::format("{} {} least{}: {}, which is {} ({}) less than {}.", first.name,
                            challengers.empty() ? "costs" : "seems to cost", overPeriod(cost),
                            totalText(cost, first, detail), sumText(cost, saving, detail),
                            shareText(100 * saving / *second.total()), second.name);
    }
    if (!challengers.empty()) {
        text += fmt::format(" The order is open: {} could cost less.", listText(challengers, "or"));
    }
    return unknown.empty() ? text : fmt::format("{} Not ranked: {}.", text, listText(unknown));
}

std::string stallDecidesFinding(const CostComparison& cost, Detail detail)
{
    const auto bare = [](const CandidateCost& one) {
        return one.withoutStall().value_or(std::numeric_limits<double>::infinity());
    };
    // Of equals the better ranked, as a tie reverses nothing.
    const auto cheapest = std::ranges::min_element(
        cost.candidates, {}, [&](const CandidateCost& one) { return std::pair(bare(one), one.rank); });
    if (cheapest->rank.value_or(1) == 1) {
        return "";
    }
    const std::string text =
        fmt::format("The stall decides: without it {} costs least{}", cheapest->name,
                    detail == Detail::Full ? ", at " + sumText(cost, bare(*cheapest), detail) : "");
    for (const Sensitivity& sensitivity : cost.sensitivities) {
        const auto flip = std::ranges::find_if(sensitivity.flips, &Flip::forFirstPlace);
        if (sensitivity.input->key == "stall" && sensitivity.owner &&
            &cost.candidates[*sensitivity.owner] == &*cheapest && flip != sensitivity.flips.end()) {
            return fmt::format("{}, as it would with a stall below {}.", text,
                               amountText(roundedFlip(sensitivity, *flip), "%"));
        }
    }
    return text + ".";
}

std::string flipFinding(const CostComparison& cost)
{
    if (namesWhere(cost.candidates, &CandidateCost::name, [](const auto& one) { return one.rank == 1U; }).size() != 1) {
        return "";
    }
    std::string nearest;
    std::string ownStall;
    double least = std::numeric_limits<double>::infinity();
    for (const Sensitivity& sensitivity : cost.sensitivities) {
        const auto flip = std::ranges::find_if(sensitivity.flips, &Flip::forFirstPlace);
        if (flip == sensitivity.flips.end()) {
            continue;
        }
        if (sensitivity.now > 0 && std::abs((flip->at / *sensitivity.now) - 1) < least) {
            least = std::abs((flip->at / *sensitivity.now) - 1);
            nearest = flipText(cost, sensitivity, *flip);
        }
        // A stall near zero is far from its flip in proportion, and yet may be the likeliest to get there.
        if (sensitivity.input->key == "stall" && cost.candidates[*sensitivity.owner].rank == 1U) {
            ownStall = flipText(cost, sensitivity, *flip);
        }
    }
    std::string text = nearest.empty() ? "" : nearest + ", which is the nearest flip.";
    if (ownStall.empty() || ownStall == nearest) {
        return text;
    }
    return text + (text.empty() ? "" : " ") + ownStall + ".";
}

std::string stallOrigin(const CostComparison& cost, Detail detail)
{
    std::vector<std::string> sentences;
    const auto ofRuns = std::ranges::find_if(
        cost.candidates, [](const CandidateCost& one) { return one.stall.percent && !one.stall.entered; });
    if (ofRuns != cost.candidates.end()) {
        const bool simulated = !namesWhere(cost.candidates, &CandidateCost::name, [](const auto& one) {
                                    return one.stall.simulated;
                                }).empty();
        sentences.push_back(fmt::format(
            "The stall {}is {}{}{}{}.", detail == Detail::Full ? "that is priced " : "",
            stallBasisOf(cost.stallRuns.set->sample()), simulated ? ", with simulated storage" : "",
            detail == Detail::Full ? ", from " + cost.stallRuns.label()
                                   : ", on " + plural(gpuCount(cost.stallRuns.set->sample()), "GPU"),
            ofRuns->stall.extrapolated ? ", and extrapolated to " + amountText(ofRuns->amounts.at("gpus"), "") : ""));
    }
    if (const auto entered =
            namesWhere(cost.candidates, &CandidateCost::name, [](const auto& one) { return one.stall.entered; });
        !entered.empty()) {
        sentences.push_back(fmt::format("The stall of {} was entered, not measured.", listText(entered)));
    }
    return join(sentences, " ");
}

std::string worstNodeDoubt(const CostComparison& cost)
{
    std::vector<std::string> sentences;
    for (const CandidateCost& candidate : cost.candidates) {
        if (const std::optional<Standing::WorstNode>& worst = candidate.worstNode) {
            const std::optional<double> total = totalWith(candidate.amounts, "stall", worst->value);
            const char* bound = worst->lowerBound ? "≥ " : "";
            sentences.push_back(fmt::format(
                "On {}, {} stalls {}{}{}.", candidate.name, worst->host, bound, format(worst->value, Unit::Percent),
                total ? fmt::format(", which would make its total {}{}", bound, sumText(cost, *total, Detail::Brief))
                      : ""));
        }
    }
    return sentences.empty() ? ""
                             : "The stall that is priced is that of nodes that each went their own pace, but in one "
                               "job across nodes the slowest holds up all. " +
                                   join(sentences, " ");
}

std::string firstPlaceDoubt(const CostComparison& cost)
{
    const std::vector<std::string> challengers = challengersIn(cost);
    return challengers.empty()
               ? ""
               : fmt::format("The stall is too uncertain to settle who costs least: it could be {}.",
                             listText(namesWhere(cost.candidates, &CandidateCost::name,
                                                 [&](const CandidateCost& one) {
                                                     return one.rank == 1U ||
                                                            std::ranges::count(challengers, one.name) > 0;
                                                 }),
                                      "or"));
}

std::string stallDoubt(const CostComparison& cost)
{
    std::vector<std::string> sentences;
    for (const OpenOrder& open : cost.openOrders) {
        const CandidateCost& cheaper = cost.candidates[open.cheaper];
        const std::string& dearer = cost.candidates[open.dearer].name;
        sentences.push_back(
            cheaper.isLowerBound()
                ? fmt::format("The stall of {} is a lower bound, so it could cost more than {}.", cheaper.name, dearer)
                : fmt::format("Within the 95% intervals of their stalls, {} could cost more than {}.", cheaper.name,
                              dearer));
    }
    const std::vector<std::string> once = namesWhere(
        cost.candidates, &CandidateCost::name, [](const auto& one) { return one.rank && one.stall.repeats == 1; });
    if (!once.empty()) {
        sentences.push_back(fmt::format("The stall of {} rests on one repeat, and has no interval.", listText(once)));
    }
    if (!sentences.empty()) {
        sentences.emplace_back("More or longer runs would settle the ranking.");
    }
    return join(sentences, " ");
}

std::vector<std::string> costGaps(const CostComparison& cost)
{
    std::vector<std::string> gaps;
    std::vector<const CostInput*> shared;
    std::vector<std::string> withoutStall;
    for (const CandidateCost& candidate : cost.candidates) {
        std::vector<const CostInput*> own = lackingFor("per_usable_gb", candidate.amounts);
        std::ranges::copy_if(own, std::back_inserter(shared), &CostInput::shared);
        std::erase_if(own, [](const CostInput* input) { return input->shared; });
        if (std::erase(own, &costInput("stall")) > 0) {
            withoutStall.push_back(candidate.name);
        }
        const auto rest =
            std::ranges::stable_partition(own, [](const CostInput* input) { return input->measured.empty(); });
        if (!rest.empty()) {
            gaps.push_back(fmt::format("The runs of {} do not give: {}. Run a workload that reads or writes in its "
                                       "bucket, and is the one chosen for cost; or enter 0 for the data per year.",
                                       candidate.name, labelsOf({rest.begin(), rest.end()})));
            own.erase(rest.begin(), rest.end());
        }
        if (!own.empty()) {
            gaps.push_back(fmt::format("The quote of {} lacks: {}. Enter each, or 0 for what it does not need.",
                                       candidate.name, labelsOf(own)));
        }
    }
    std::ranges::sort(shared);
    shared.erase(std::ranges::unique(shared).begin(), shared.end());
    if (!shared.empty()) {
        gaps.insert(gaps.begin(),
                    fmt::format("Cost lacks: {}. Enter each once, for all candidates.", labelsOf(shared)));
    }
    if (!withoutStall.empty()) {
        gaps.push_back(fmt::format(
            "The stall of {} is unknown. {}", listText(withoutStall),
            cost.stallRuns.set == nullptr
                ? cost.stallRuns.problem
                : fmt::format("Complete a matched run of {}, or enter a stall in the quote.", cost.stallRuns.label())));
    }
    return gaps;
}

} // namespace fg
