#include "core/analysis/searches.h"

#include "core/analysis/result.h"
#include "core/record/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace fg {
namespace {

struct Group {
    SettingTexts conditions;
    std::vector<const Run*> runs;
};

SettingTexts sharedConditions(const Run& trial)
{
    SettingTexts conditions = conditionsOf(trial);
    // A run from an earlier version lacks the defaults of later settings.
    if (const std::optional<WorkloadSettings> settings = settingsOf(trial)) {
        conditions.merge(settings->texts());
    }
    conditions.erase("gpus");
    conditions["search.busy"] = fmt::format("{}", busySought(trial).value_or(0));
    return conditions;
}

std::vector<Group> groupTrials(std::span<const Run> runs)
{
    std::vector<Group> groups;
    for (const Run& run : runs) {
        if (!run.exclusion && busySought(run)) {
            const SettingTexts conditions = sharedConditions(run);
            const auto group = std::ranges::find(groups, conditions, &Group::conditions);
            (group == groups.end() ? groups.emplace_back(Group{conditions}) : *group).runs.push_back(&run);
        }
    }
    return groups;
}

std::map<std::uint64_t, std::vector<const Run*>> byCount(const Group& group)
{
    std::map<std::string, const Run*> latest;
    for (const Run* run : group.runs | std::views::filter(&Run::counts)) {
        latest[run->candidate] = run;
    }
    std::map<std::uint64_t, std::vector<const Run*>> counts;
    for (const Run* run : group.runs) {
        if (!run->counts() || samePlace(*run, *latest.at(run->candidate))) {
            counts[gpusOf(*run)].push_back(run);
        }
    }
    return counts;
}

const Entry* mostRepeated(const SearchSets& search, const std::string& candidate)
{
    const auto merit = [](const Entry* entry) { return std::pair(entry->counts(), entry->runs.size()); };
    const Entry* best = nullptr;
    for (const auto& [gpus, set] : search.trials) {
        if (const Entry* entry = set.entryOf(candidate);
            entry != nullptr && (best == nullptr || merit(entry) > merit(best))) {
            best = entry;
        }
    }
    return best;
}

SearchSets searchOf(const Group& group, std::span<const Run> runs, std::span<const std::string> candidates)
{
    const Run& latest = *group.runs.back();
    SearchSets search{.summary = {.key = group.runs.front()->uuid + " search",
                                  .workload = latest.sweep.value_or(Sweep{}).name,
                                  .scale = latest.scale},
                      .busy = busySought(latest).value_or(0)};
    for (const auto& [gpus, trials] : byCount(group)) {
        search.trials.emplace(gpus, setOf(trials, runs, candidates));
    }
    for (const std::string& candidate : candidates) {
        if (const Entry* entry = mostRepeated(search, candidate)) {
            search.summary.entries.push_back(*entry);
        }
    }
    return search;
}

} // namespace

std::vector<SearchSets> findSearches(std::span<const Run> runs, std::span<const std::string> candidates)
{
    std::vector<SearchSets> searches;
    for (const Group& group : groupTrials(runs)) {
        searches.push_back(searchOf(group, runs, candidates));
    }
    for (SearchSets& search : searches) {
        std::vector<SettingTexts> namesakes;
        for (const SearchSets& other : searches) {
            if (other.summary.workload == search.summary.workload && other.summary.scale == search.summary.scale) {
                namesakes.push_back(sharedConditions(other.summary.sample()));
            }
        }
        search.summary.variant = variantAmong(sharedConditions(search.summary.sample()), namesakes);
    }
    return searches;
}

std::vector<Unmatched> findUnmatched(std::span<const SearchSets> searches)
{
    std::vector<MatchedSet> newestFirst;
    for (const SearchSets& search : searches | std::views::reverse) {
        newestFirst.push_back(search.summary);
    }
    std::vector<Unmatched> found = findUnmatched(newestFirst);
    for (Unmatched& each : found) {
        std::erase(each.differences, "gpus");
        if (each.differences.empty()) {
            each.differences.emplace_back("search.busy");
        }
    }
    return found;
}

} // namespace fg
