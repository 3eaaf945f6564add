#include "core/query/snapshot.h"

#include "core/measure/text.h"
#include "core/query/evidence_run.h"
#include "core/record/imported.h"
#include "core/record/mixes.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

Snapshot::Snapshot(const std::filesystem::path& evaluation, bool hideNames)
    : store(evaluation), candidates(store.candidates()), runs(splitMixes(store.runs()))
{
    // Neither is a load of ours, so no verdict may rest on one.
    std::erase_if(runs, [](const Run& run) { return isImported(run) || isWatch(run); });
    if (hideNames) {
        disguise = Disguise(candidates, runs);
        runs = disguise.runs(std::move(runs));
        for (std::string& name : candidates) {
            name = disguise.candidate(name);
        }
    }
    sets = matchRuns(runs, candidates);
    searches = findSearches(runs, candidates);
}

std::size_t Snapshot::placeOf(const std::string& candidate) const
{
    return static_cast<std::size_t>(std::ranges::find(candidates, candidate) - candidates.begin());
}

std::vector<const MatchedSet*> Snapshot::setsAndTrials() const
{
    std::vector<const MatchedSet*> all;
    all.reserve(sets.size());
    for (const MatchedSet& set : sets) {
        all.push_back(&set);
    }
    for (const SearchSets& search : searches) {
        for (const auto& [gpus, set] : search.trials) {
            all.push_back(&set);
        }
    }
    return all;
}

Result Snapshot::resultOf(const Run& run) const
{
    return fg::resultOf(store, run);
}

Standing Snapshot::standingOf(const Entry& entry) const
{
    std::vector<Result> repeats;
    repeats.reserve(entry.runs.size());
    for (const Run* run : entry.runs) {
        repeats.push_back(resultOf(*run));
    }
    return Standing(std::move(repeats), entry.leftOut);
}

std::vector<Standing> Snapshot::standingsIn(const MatchedSet& set) const
{
    std::vector<Standing> standings;
    standings.reserve(set.entries.size());
    for (const Entry& entry : set.entries) {
        standings.push_back(standingOf(entry));
    }
    return standings;
}

void Snapshot::requireCandidate(const std::optional<std::string>& name) const
{
    if (name && placeOf(*name) == candidates.size()) {
        throw BadInput(
            fmt::format("cannot use {} as the baseline: the evaluation has no such candidate. Name one of: {}.",
                        quote(*name), join(candidates, ", ")));
    }
}

const Standing* baselineAmong(std::span<const Standing> standings, const std::optional<std::string>& name)
{
    const auto found = std::ranges::find_if(standings, [&](const Standing& standing) {
        return standing.run().counts() && (!name || standing.run().candidate == *name);
    });
    return found == standings.end() ? nullptr : &*found;
}

} // namespace fg
