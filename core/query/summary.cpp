#include "core/query/summary.h"

#include "core/analysis/caveats/company.h"
#include "core/query/cards.h"
#include "core/query/details.h"
#include "core/query/failure_cards.h"
#include "core/query/failure_words.h"
#include "core/query/match_note.h"
#include "core/query/with_imports.h"

#include <algorithm>

namespace fg {
namespace {

std::vector<Card> cardsOf(const Snapshot& snapshot, const MatchedSet* set, std::span<const Standing> standings,
                          std::span<const Metric> metrics, const Standing* baseline)
{
    std::vector<Card> cards;
    for (const Standing& standing : standings) {
        Card& card =
            cards.emplace_back(makeCard(standing, snapshot.placeOf(standing.run().candidate), baseline, metrics));
        std::ranges::move(sharedCaveats(standing, set), std::back_inserter(card.caveats));
        card.run = standing.run().id;
        card.stream = standing.run().leadStream;
    }
    return cards;
}

bool anySimulated(std::span<const Standing> standings)
{
    return std::ranges::any_of(standings, [](const Standing& standing) { return standing.run().simulated(); });
}

std::string faultFinding(const FailureTest& test, std::span<const Standing> standings)
{
    std::vector<std::string> failing;
    for (const Standing& standing : standings) {
        if (standing.hasFailed()) {
            failing.push_back(standing.run().candidate);
        }
    }
    const bool traced = std::ranges::all_of(test.candidates, &Survival::alwaysTraced);
    return findingOf(test) + (traced ? "" : " Where a fault left no trace, check that it was made.") +
           failureNote(failing);
}

} // namespace

CompareView summarise(const Snapshot& snapshot, const MatchedSet& set, std::span<const Standing> standings,
                      std::span<const Metric> metrics, const std::optional<std::string>& baseline)
{
    CompareView view = describeMatch(set, findUnmatched(snapshot.sets));
    view.cards = cardsOf(snapshot, &set, standings, metrics, baselineToShow(standings, baseline));
    addDetails(view, snapshot, set, standings);
    const std::optional<FailureTest> test = failureTestOf(snapshot, set);
    view.finding = limitsOn(standings) + (test ? faultFinding(*test, standings) : finding(standings));
    if (test) {
        addSurvivals(view.cards, *test);
    }
    return view;
}

CompareView summariseUnmatched(const Snapshot& snapshot, std::span<const Standing> standings,
                               std::span<const Metric> metrics)
{
    CompareView view{.match = "Not matched: no verdict",
                     .finding = limitsOn(standings),
                     .cards = cardsOf(snapshot, nullptr, standings, metrics, nullptr)};
    view.finding += "These runs differ, so they cannot say which candidate is better.";
    std::vector<SettingTexts> conditions;
    conditions.reserve(standings.size());
    for (const Standing& standing : standings) {
        conditions.push_back(conditionsOf(standing.run()));
    }
    for (const Standing& standing : standings) {
        const std::string own = variantAmong(conditionsOf(standing.run()), conditions);
        view.differences.push_back(standing.run().candidate + ": " +
                                   (own.empty() ? standing.run().lead().workload : own));
    }
    return view;
}

std::string limitsOn(std::span<const Standing> standings, const std::string& limit)
{
    std::string limits = anySimulated(standings) ? "simulated" : "";
    for (const std::string& more : {importedWords(standings), limit}) {
        limits += (limits.empty() || more.empty() ? "" : ", ") + more;
    }
    if (limits.empty()) {
        return limits;
    }
    limits.front() = static_cast<char>(std::toupper(limits.front()));
    return limits + ": ";
}

std::optional<std::string> baselineFor(std::span<const Standing> standings, const Snapshot& snapshot, const Lens& lens)
{
    const std::string name = snapshot.disguise.candidate(lens.baseline);
    return baselineAmong(standings, name) != nullptr ? std::optional(name) : std::nullopt;
}

const Standing* baselineToShow(std::span<const Standing> standings, const std::optional<std::string>& name)
{
    const auto counting = std::ranges::count_if(standings, [](const Standing& each) { return each.run().counts(); });
    return counting > 1 ? baselineAmong(standings, name) : nullptr;
}

void hidePlaces(CompareView& view, const Disguise& disguise)
{
    for (Card& card : view.cards) {
        for (Caveat& caveat : card.caveats) {
            caveat.message = disguise.places(caveat.message);
        }
        for (std::string& remark : card.remarks) {
            remark = disguise.places(remark);
        }
    }
    for (std::string& difference : view.differences) {
        // It starts with the candidate, which has its number already.
        const std::size_t settings = difference.find(':');
        difference.replace(settings, std::string::npos, disguise.words(difference.substr(settings)));
    }
    for (Event& event : view.plots.events) {
        event.text = disguise.words(event.text);
    }
}

} // namespace fg
