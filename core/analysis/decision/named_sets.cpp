#include "core/analysis/decision/named_sets.h"

#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/record/job_facts.h"
#include "core/record/scenario_runs.h"

#include <algorithm>

namespace fg {
namespace {

using Recency = std::tuple<bool, std::string_view, RunId>;

Recency recencyOf(const MatchedSet& set)
{
    Recency latest;
    for (const Entry& entry : set.entries) {
        for (const Run* run : entry.runs) {
            latest = isImported(entry) ? latest : std::max(latest, Recency{run->counts(), run->startedAt, run->id});
        }
    }
    return latest;
}

} // namespace

bool sameWorkload(std::string_view one, std::string_view other)
{
    return lowerCase(one) == lowerCase(other);
}

bool goesBy(const MatchedSet& set, std::string_view name)
{
    const std::string lower = lowerCase(name);
    // A sweep's values are called "NAME (queue_depth = 8)", and the members of a mix or a suite "NAME: member".
    const auto fits = [&](const Run* run) {
        const std::string own = lowerCase(run->lead().workload);
        if (inScenario(*run)) {
            return own == lower;
        }
        return own == lower || own.starts_with(lower + ": ") ||
               (run->sweep && (lowerCase(run->sweep->name) == lower || own.starts_with(lower + " (")));
    };
    return std::ranges::any_of(
        set.entries, [&](const Entry& entry) { return !isImported(entry) && std::ranges::any_of(entry.runs, fits); });
}

std::vector<const MatchedSet*> setsCalled(std::string_view name, std::span<const MatchedSet> sets)
{
    // A scenario's runs answer only to their full name.
    // Beside a workload called "reads", one called "reads: large" is no member of it.
    const bool isOneWorkload = std::ranges::any_of(
        sets, [&](const MatchedSet& set) { return sameWorkload(set.workload, name) && !isAllImported(set); });
    const std::string ofMember = lowerCase(name) + ": ";
    std::vector<const MatchedSet*> called;
    for (const MatchedSet& set : sets) {
        if (name.empty() ? !inScenario(set.sample()) && !isAllImported(set)
                         : goesBy(set, name) && !(isOneWorkload && lowerCase(set.workload).starts_with(ofMember))) {
            called.push_back(&set);
        }
    }
    return called;
}

bool isOlder(const MatchedSet* one, const MatchedSet* other)
{
    return recencyOf(*one) < recencyOf(*other);
}

const Run& latestRunOf(const MatchedSet& set, std::span<const MatchedSet> sets)
{
    const MatchedSet* latest = &set;
    for (const MatchedSet& other : sets) {
        if (sameWorkload(other.workload, set.workload) && isOlder(latest, &other)) {
            latest = &other;
        }
    }
    return latest->sample();
}

bool hasLatestSettings(const MatchedSet& set, std::span<const MatchedSet> sets)
{
    return sameWorkAtAnyScale(set.sample(), latestRunOf(set, sets));
}

} // namespace fg
