#include "core/query/views.h"

#include "core/query/cards.h"
#include "core/query/choices.h"
#include "core/query/imported_marks.h"
#include "core/query/summary.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/scenario_runs.h"

#include <algorithm>

namespace fg {
namespace {

/// Compare opens on the first choice with GPUs, or else the first. A scenario answers a narrower question than a plain
/// workload, so beside one it is neither.
void putScenariosLast(std::vector<Choice>& choices, std::span<const MatchedSet> sets)
{
    const auto scenarios = std::ranges::stable_partition(choices, [&](const Choice& choice) {
        const auto set = std::ranges::find(sets, choice.key, &MatchedSet::key);
        return set == sets.end() || !inScenario(set->sample());
    });
    if (scenarios.size() < choices.size()) {
        std::ranges::for_each(scenarios, [](Choice& choice) { choice.gpus = false; });
    }
}

} // namespace

Contents readContents(const std::filesystem::path& evaluation)
{
    const SnapshotWithImports snapshot(evaluation);
    Contents contents{.title = snapshot.store.title(),
                      .choices = choicesAmong(snapshot.sets),
                      .bookmarks = snapshot.store.bookmarks(),
                      .disguise = {snapshot.candidates, snapshot.runs}};
    for (const SearchSets& search : snapshot.searches) {
        contents.choices.push_back(choiceOf(search));
    }
    putScenariosLast(contents.choices, snapshot.sets);
    // Compare would otherwise open on a vendor's training run, and not on what was measured.
    for (Choice& choice : contents.choices) {
        choice.gpus = choice.gpus && !isAllImported(choice);
    }
    for (const std::string& name : snapshot.candidates) {
        contents.candidates.push_back({.name = name});
    }
    for (const Run& run : snapshot.runs) {
        CandidateEntry& entry = contents.candidates.at(snapshot.placeOf(run.candidate));
        if (isImported(run)) {
            entry.fileSystem = entry.fileSystem.empty() ? importedSource : entry.fileSystem;
            continue;
        }
        entry.fileSystem = run.nodes.front().fact(fact::mountType);
        entry.simulated = entry.fileSystem == simulatedMountType;
    }
    return contents;
}

std::vector<ChoiceView> readAllCards(const std::filesystem::path& evaluation,
                                     const std::optional<std::string>& baseline)
{
    const SnapshotWithImports snapshot(evaluation);
    snapshot.requireCandidate(baseline);
    std::vector<ChoiceView> views;
    views.reserve(snapshot.sets.size());
    for (const MatchedSet& set : snapshot.sets) {
        views.push_back(
            {choiceOf(set), summarise(snapshot, set, snapshot.standingsIn(set), cardMetrics(set.sample()), baseline)});
    }
    return views;
}

} // namespace fg
