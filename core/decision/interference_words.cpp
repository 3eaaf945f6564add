#include "core/decision/interference_words.h"

#include "core/analysis/stall_words.h"
#include "core/decision/wording.h"
#include "core/measure/lists.h"
#include "core/query/cards.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Exposures = std::vector<const Exposure*>;

template <class Test>
Exposures those(const Interference& scenario, Test test)
{
    Exposures found;
    for (const Exposure& each : scenario.exposures) {
        if (test(each)) {
            found.push_back(&each);
        }
    }
    return found;
}

std::string namesOf(const Exposures& exposures)
{
    std::vector<std::string> names(exposures.size());
    std::ranges::transform(exposures, names.begin(), &Exposure::candidate);
    return listed(names, 4);
}

const Exposure& worstOf(const Exposures& exposures, const Metric& metric)
{
    return **std::ranges::max_element(exposures, {}, [&](const Exposure* each) { return each->loss(metric); });
}

Exposures hurtIn(const Interference& scenario, const Metric& metric)
{
    return those(scenario, [&](const Exposure& each) { return each.change(metric).verdict == Verdict::Worse; });
}

std::string phraseIn(const Interference& scenario, const Metric& metric)
{
    return phraseOf(metric, scenario.set->sample());
}

std::string fromTo(const Metric& metric, const Exposure& exposure)
{
    return fmt::format("{} goes from {} to {}", phraseOf(metric, exposure.alone->run()), exposure.alone->text(metric),
                       exposure.beside->text(metric));
}

std::string changeText(const Metric& metric, const Exposure& exposure)
{
    return fromTo(metric, exposure) + ", " + comparisonText(metric, *exposure.alone, *exposure.beside);
}

/// The governing metric, and then the step and the collective, for which a job is run beside another.
std::string changesText(const Interference& scenario, const Exposure& exposure)
{
    std::string text = changeText(scenario.governing(), exposure);
    for (const std::string_view operation : {"step", "collective"}) {
        const auto metric = std::ranges::find_if(scenario.metrics, [&](const Metric& each) {
            return each.operation() == operation && exposure.change(each).verdict == Verdict::Worse;
        });
        if (metric != scenario.metrics.end() && metric != scenario.metrics.begin()) {
            text += "; " + changeText(*metric, exposure);
        }
    }
    return text;
}

bool hurtInAny(const Interference& scenario, const Exposure& exposure)
{
    return std::ranges::any_of(scenario.metrics,
                               [&](const Metric& metric) { return exposure.change(metric).verdict == Verdict::Worse; });
}

/// Of the candidates on which no loss is proven, which must not all pass for unharmed.
std::string restText(const Interference& scenario, const Exposures& rest, bool isAll)
{
    const Metric& metric = scenario.governing();
    if (rest.empty()) {
        return {};
    }
    const bool otherwise = std::ranges::any_of(rest, [&](const Exposure* each) { return hurtInAny(scenario, *each); });
    const std::string limit = otherwise ? " in " + phraseIn(scenario, metric) : "";
    const std::string unproven = isAll ? fmt::format("“{}” is not proven to suffer beside “{}” in {}.",
                                                     scenario.workload, scenario.beside, phraseIn(scenario, metric))
                                       : fmt::format("No loss{} is proven on {}.", limit, namesOf(rest));
    const Exposure& worst = worstOf(rest, metric);
    const std::optional<double> before = metric.of(worst.alone->pooled);
    const std::optional<double> after = metric.of(worst.beside->pooled);
    const bool once = std::min(worst.alone->repeats.size(), worst.beside->repeats.size()) < 2;
    if (before && after && worst.loss(metric) > 1 && farApart(metric, *before, *after)) {
        return fmt::format("{} On {} {}, but {}.", unproven, worst.candidate(), fromTo(metric, worst),
                           once ? "one repeat gives no interval" : "the repeats do not bear that out");
    }
    return unproven + (once ? " One repeat gives no interval." : "");
}

std::string rankingText(const Interference& scenario, const Metric& metric, const Exposure& least,
                        const Exposures& outdone, bool anyHurt)
{
    if (!outdone.empty()) {
        // What is slow already has little to lose.
        const Exposures stillAhead = those(scenario, [&](const Exposure& each) {
            return std::ranges::count(outdone, &each) > 0 &&
                   contrast(metric, *each.beside, *least.beside).verdict == Verdict::Worse;
        });
        return fmt::format("{} shields it better than {}{}.", least.candidate(), namesOf(outdone),
                           stillAhead.empty() ? "" : ", yet is worse than " + namesOf(stillAhead) + " even so");
    }
    return anyHurt && scenario.exposures.size() > 1 ? "No candidate is proven to shield it better than another." : "";
}

std::string heldBackText(const Interference& scenario, const Exposures& lookGood)
{
    const auto shareOn = [](const Exposure* each) { return each->neighbour ? each->neighbour->share : 1; };
    Exposures held = lookGood;
    std::erase_if(held, [](const Exposure* each) { return !each->neighbour || !each->neighbour->wasHeldBack(); });
    if (held.empty()) {
        return {};
    }
    const Exposure& most = **std::ranges::min_element(held, {}, shareOn);
    return fmt::format("But “{}” was held back on {}: {}it got {}.", scenario.beside, namesOf(held),
                       held.size() > 1 ? "on " + most.candidate() + ' ' : "",
                       most.neighbour ? shareText(*most.neighbour) : "");
}

} // namespace

Interference ledByLoss(Interference scenario)
{
    const auto lost =
        std::ranges::find_if(scenario.metrics, [&](const Metric& metric) { return !hurtIn(scenario, metric).empty(); });
    if (lost != scenario.metrics.end()) {
        std::rotate(scenario.metrics.begin(), lost, lost + 1);
    }
    return scenario;
}

std::optional<double> provenLossIn(const Interference& scenario)
{
    const Metric& metric = scenario.governing();
    const Exposures hurt = hurtIn(scenario, metric);
    return hurt.empty() ? std::nullopt : std::optional(worstOf(hurt, metric).loss(metric).value_or(1));
}

std::string harmIn(const Interference& scenario)
{
    const Exposures hurt = hurtIn(scenario, scenario.governing());
    if (hurt.empty()) {
        return {};
    }
    const Exposure& worst = worstOf(hurt, scenario.governing());
    const std::string where = hurt.size() > 1 ? fmt::format(", most on {}", worst.candidate()) : "";
    return fmt::format("“{}” suffers beside “{}” on {}{}: {}.", scenario.workload, scenario.beside, namesOf(hurt),
                       where, changesText(scenario, worst));
}

std::string findingOn(const Interference& scenario)
{
    const Metric& metric = scenario.governing();
    const Exposure* least = scenario.leastHurt();
    if (least == nullptr) {
        return fmt::format("“{}” gave no {} both alone and beside “{}”. Raise its duration.", scenario.workload,
                           phraseIn(scenario, metric), scenario.beside);
    }
    const Exposures hurt = hurtIn(scenario, metric);
    const Exposures rest = those(scenario, [&](const Exposure& each) { return std::ranges::count(hurt, &each) == 0; });
    const Exposures outdone = those(scenario, [&](const Exposure& each) {
        return &each != least && std::ranges::count(hurt, &each) > 0 &&
               contrastOfChanges(metric, *least, each).verdict == Verdict::Worse;
    });
    Exposures lookGood = rest;
    if (!outdone.empty() && std::ranges::count(rest, least) == 0) {
        lookGood.push_back(least);
    }
    return joinedIfAny({harmIn(scenario), restText(scenario, rest, hurt.empty()),
                        rankingText(scenario, metric, *least, outdone, !hurt.empty()),
                        heldBackText(scenario, lookGood)},
                       " ");
}

std::string otherLossesIn(const Interference& scenario)
{
    std::vector<std::string> losses;
    for (const Metric& metric : std::span(scenario.metrics).subspan(1)) {
        if (const Exposures hurt = hurtIn(scenario, metric); !hurt.empty()) {
            losses.push_back(fmt::format("{} on {}", phraseIn(scenario, metric), namesOf(hurt)));
        }
    }
    return losses.empty() ? "" : fmt::format("Of its other figures, these are proven worse: {}.", join(losses, "; "));
}

std::string lossText(const Interference& one, const Exposure& exposure)
{
    const Metric& metric = one.governing();
    return fmt::format("On {}, {} goes from {} alone to {} in {}.", exposure.candidate(), phraseIn(one, metric),
                       exposure.alone->text(metric), exposure.beside->text(metric), one.workload);
}

std::string shareText(const Neighbour& neighbour)
{
    const std::string percent = fmt::format("{:.{}f}%", 100 * neighbour.share, neighbour.share < 0.01 ? 1 : 0);
    switch (neighbour.yardstick) {
    case Neighbour::Yardstick::AskedRate:
        return percent + " of the rate that it asked for";
    case Neighbour::Yardstick::Alone:
        return percent + " of what it got alone";
    case Neighbour::Yardstick::Rival:
        return fmt::format("{} of what it got on {}", percent, neighbour.rival);
    case Neighbour::Yardstick::None:
        break;
    }
    return {};
}

} // namespace fg
