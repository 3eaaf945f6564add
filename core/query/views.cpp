#include "core/query/views.h"

#include "core/query/cards.h"
#include "core/query/choices.h"
#include "core/query/details.h"
#include "core/query/lines.h"
#include "core/query/match_note.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

CompareView viewOf(const Snapshot& snapshot, const MatchedSet& set, std::span<const Unmatched> unmatched,
                   const std::optional<std::string>& baselineName)
{
    const std::vector<Standing> standings = snapshot.standingsIn(set);
    const bool several = std::ranges::count_if(set.entries, &Entry::counts) > 1;
    const Standing* baseline = several ? baselineAmong(standings, baselineName) : nullptr;
    CompareView view = describeMatch(set, unmatched);
    view.finding = finding(standings);
    if (std::ranges::any_of(standings, [](const Standing& standing) { return standing.run().simulated(); })) {
        view.finding.insert(0, "Simulated: ");
    }
    for (const Standing& standing : standings) {
        view.cards.push_back(makeCard(standing, snapshot.placeOf(standing.run().candidate), baseline));
    }
    addDetails(view, snapshot, set, standings);
    return view;
}

} // namespace

Contents readContents(const std::filesystem::path& evaluation)
{
    const Snapshot snapshot(evaluation);
    Contents contents{.title = snapshot.store.title(), .choices = choicesAmong(snapshot.sets)};
    for (const SearchSets& search : snapshot.searches) {
        contents.choices.push_back(choiceOf(search));
    }
    for (const std::string& name : snapshot.candidates) {
        contents.candidates.push_back({.name = name});
    }
    for (const Run& run : snapshot.runs) {
        CandidateEntry& entry = contents.candidates.at(snapshot.placeOf(run.candidate));
        entry.fileSystem = run.nodes.front().fact(fact::mountType);
        entry.simulated = entry.fileSystem == simulatedMountType;
    }
    return contents;
}

CompareView readCompareView(const std::filesystem::path& evaluation, const std::string& choiceKey)
{
    const Snapshot snapshot(evaluation);
    const std::vector<const MatchedSet*> sets = snapshot.setsAndTrials();
    const auto found = std::ranges::find(sets, choiceKey, &MatchedSet::key);
    if (found == sets.end()) {
        throw Error(
            fmt::format("cannot find these runs in {}: the file has changed. Open it again.", evaluation.string()));
    }
    const MatchedSet* set = *found;
    CompareView view = viewOf(snapshot, *set, findUnmatched(snapshot.sets), std::nullopt);
    view.plots = plotsFor(set->sample(), false);
    for (const Entry& entry : set->entries) {
        addLines(view.plots, snapshot, entry.runs);
    }
    return view;
}

std::vector<ChoiceView> readAllCards(const std::filesystem::path& evaluation,
                                     const std::optional<std::string>& baseline)
{
    const Snapshot snapshot(evaluation);
    snapshot.requireCandidate(baseline);
    const std::vector<Unmatched> unmatched = findUnmatched(snapshot.sets);
    std::vector<ChoiceView> views;
    views.reserve(snapshot.sets.size());
    for (const MatchedSet& set : snapshot.sets) {
        views.push_back({choiceOf(set), viewOf(snapshot, set, unmatched, baseline)});
    }
    return views;
}

} // namespace fg
