#include "core/analysis/decision/requirement_scope.h"

#include "core/analysis/decision/judgement.h"
#include "core/measure/text.h"

#include <algorithm>

namespace fg {
namespace {

using Recency = std::tuple<bool, std::string_view, RunId>;

/// A run that was cancelled at once, for a slip in the plan, must not void those that completed.
Recency recencyOf(const MatchedSet* set)
{
    Recency latest;
    for (const Entry& entry : set->entries) {
        for (const Run* run : entry.runs) {
            latest = std::max(latest, Recency{run->counts(), run->startedAt, run->id});
        }
    }
    return latest;
}

bool sameName(std::string_view one, std::string_view other)
{
    return lowerCase(one) == lowerCase(other);
}

/// Takes it out of the case's sets, which are all among `superseded` until then.
void chooseSet(Case& one, std::span<const MatchedSet> sets)
{
    std::vector<const MatchedSet*> namesakes;
    for (const MatchedSet& set : sets) {
        if (sameName(set.workload, one.workload)) {
            namesakes.push_back(&set);
        }
    }
    one.latest = &std::ranges::max(namesakes, {}, recencyOf)->sample();
    std::ranges::sort(one.superseded, std::greater(), recencyOf);
    for (const MatchedSet* set : one.superseded) {
        // A plan may run two scales that have the same nodes.
        const bool isBetterNamed = one.set != nullptr && one.set->scale != one.scale && set->scale == one.scale &&
                                   one.set->sample().nodes.size() == set->sample().nodes.size();
        if (set->sample().fingerprint == one.latest->fingerprint && (one.set == nullptr || isBetterNamed)) {
            one.set = set;
        }
    }
    std::erase(one.superseded, one.set);
}

} // namespace

std::vector<Case> casesOf(const Requirement& requirement, std::span<const MatchedSet> sets)
{
    // Beside a workload called "reads", one called "reads: large" is no member of it.
    const bool isOneWorkload =
        std::ranges::any_of(sets, [&](const MatchedSet& set) { return sameName(set.workload, requirement.workload); });
    const std::string ofMember = lowerCase(requirement.workload) + ": ";
    std::vector<Case> cases;
    for (const MatchedSet& set : sets) {
        if (!requirement.concerns(set) || (isOneWorkload && lowerCase(set.workload).starts_with(ofMember))) {
            continue;
        }
        const std::string& scale = requirement.scale.empty() ? set.scale : requirement.scale;
        const auto same = std::ranges::find_if(
            cases, [&](const Case& each) { return each.scale == scale && sameName(each.workload, set.workload); });
        (same == cases.end() ? cases.emplace_back(Case{set.workload, scale}) : *same).superseded.push_back(&set);
    }
    for (Case& one : cases) {
        chooseSet(one, sets);
    }
    return cases;
}

bool isBystander(const Case& one, const Requirement& requirement, const StandingsOf& standingsOf)
{
    if (one.set == nullptr || !requirement.metric || sameName(one.workload, requirement.workload)) {
        return false;
    }
    const std::vector<Standing>& standings = standingsOf(*one.set);
    return std::ranges::any_of(standings, &Run::counts, &Standing::run) &&
           std::ranges::none_of(standings, [&](const Standing& each) { return occurredIn(*requirement.metric, each); });
}

std::vector<Case> casesToJudge(const Requirement& requirement, std::span<const MatchedSet> sets,
                               const StandingsOf& standingsOf)
{
    const std::vector<Case> all = casesOf(requirement, sets);
    std::vector<Case> cases = all;
    std::erase_if(cases, [&](const Case& one) { return isBystander(one, requirement, standingsOf); });
    return cases.empty() ? all : cases;
}

} // namespace fg
