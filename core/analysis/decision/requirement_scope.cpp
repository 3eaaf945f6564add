#include "core/analysis/decision/requirement_scope.h"

#include "core/analysis/decision/judgement.h"
#include "core/analysis/decision/named_sets.h"
#include "core/analysis/participants.h"

#include <algorithm>

namespace fg {
namespace {

/// Candidates with clients of their own take no turns on one cluster, so running later must not decide whose scale
/// is the real one. That of most candidates is, and among equals the larger.
bool outweighs(const MatchedSet& older, const MatchedSet& newer)
{
    const auto counting = [](const MatchedSet& set) { return std::ranges::count_if(set.entries, &Entry::counts); };
    const bool apart = std::ranges::none_of(
        older.entries, [&](const Entry& entry) { return newer.entryOf(entry.candidate) != nullptr; });
    return apart && onOtherClients(older.sample(), newer.sample()) &&
           std::pair(counting(older), older.sample().nodes.size()) >
               std::pair(counting(newer), newer.sample().nodes.size());
}

/// Takes it out of the case's sets, which are all among `superseded` until then.
void chooseSet(Case& one, std::span<const MatchedSet> sets)
{
    one.latest = &latestRunOf(*one.superseded.front(), sets);
    std::ranges::sort(one.superseded.rbegin(), one.superseded.rend(), isOlder);
    for (const MatchedSet* set : one.superseded) {
        // A plan may run two scales that have the same nodes.
        const bool isBetterNamed = one.set != nullptr && one.set->scale != one.scale && set->scale == one.scale &&
                                   one.set->sample().nodes.size() == set->sample().nodes.size();
        if (hasLatestSettings(*set, sets) && (one.set == nullptr || isBetterNamed || outweighs(*set, *one.set))) {
            one.set = set;
        }
    }
    std::erase(one.superseded, one.set);
}

} // namespace

std::vector<Case> casesOf(const Requirement& requirement, std::span<const MatchedSet> sets)
{
    std::vector<Case> cases;
    for (const MatchedSet* set : setsCalled(requirement.workload, sets)) {
        if (!requirement.concerns(*set)) {
            continue;
        }
        const std::string& scale = requirement.scale.empty() ? set->scale : requirement.scale;
        const auto same = std::ranges::find_if(
            cases, [&](const Case& each) { return each.scale == scale && sameWorkload(each.workload, set->workload); });
        (same == cases.end() ? cases.emplace_back(Case{set->workload, scale}) : *same).superseded.push_back(set);
    }
    for (Case& one : cases) {
        chooseSet(one, sets);
    }
    return cases;
}

bool isBystander(const Case& one, const Requirement& requirement, const StandingsOf& standingsOf)
{
    if (one.set == nullptr || !requirement.metric || sameWorkload(one.workload, requirement.workload)) {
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
