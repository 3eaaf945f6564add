#include "core/query/failure_cards.h"

#include "core/measure/units.h"
#include "core/query/failure_words.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

const Survival* survivalOn(const Card& card, const FailureTest& test)
{
    const auto found =
        std::ranges::find(test.candidates, card.name, [](const Survival& each) { return each.run().candidate; });
    return found == test.candidates.end() ? nullptr : &*found;
}

std::string fateText(const Survival& survival)
{
    return fmt::format("{} {}.", survival.repeats.size() > 1 ? "At its worst, it" : "It", fateOf(survival.worst));
}

Compliance objectiveOf(const Survival& survival, Duration within)
{
    const Disruption& worst = survival.worst;
    const std::string objective = "recovery within " + plannedText(within);
    Compliance compliance{.text = "Unproven: " + objective};
    if (worst.met == false) {
        compliance = {Outcome::Fail, fmt::format("Misses {} ({})", objective,
                                                 worst.recovery ? format(*worst.recovery) : "not recovered")};
    } else if (!survival.alwaysTraced()) {
        compliance.text += " (no trace of the fault)";
    } else if (worst.met == true) {
        compliance = {Outcome::Pass, "Meets " + objective};
    }
    compliance.details = {compliance.text + '.'};
    return compliance;
}

} // namespace

void addSurvivals(std::span<Card> cards, const FailureTest& test)
{
    for (Card& card : cards) {
        const Survival* survival = survivalOn(card, test);
        if (survival == nullptr) {
            continue;
        }
        card.remarks.insert(card.remarks.begin(), fateText(*survival));
        const std::vector<Caveat> doubts = faultCaveats(*survival, test.fault);
        card.caveats.insert(card.caveats.begin(), doubts.begin(), doubts.end());
        if (test.fault.recoverWithin) {
            card.compliance = objectiveOf(*survival, *test.fault.recoverWithin);
        }
        for (Figure& figure : card.figures) {
            figure.comparison = figure.comparison.empty() ? "" : "not compared";
            figure.verdict = Verdict::Unclear;
        }
    }
}

void showOutages(std::span<Card> cards, const FailureTest& test)
{
    for (Card& card : cards) {
        Figure figure{.label = "outage"};
        if (const Survival* survival = survivalOn(card, test)) {
            const Disruption& worst = survival->worst;
            figure.value = worst.formerLevel && !worst.leftTrace() ? "no trace" : "no clear outage";
            if (worst.outageStandsOut) {
                figure.value = outageText(worst);
                figure.worstNode = survival->run().nodes.size() > 1 ? survival->worstNode + ": " + figure.value : "";
            }
        }
        card.figures = {figure};
    }
}

} // namespace fg
