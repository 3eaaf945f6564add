#include "core/analysis/matching.h"

#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/record/data_facts.h"
#include "core/record/imported.h"
#include "core/record/scales.h"
#include "core/record/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fg {
namespace {

using Runs = std::vector<const Run*>;

bool matches(const Run& one, const Run& other)
{
    // The user's own dataset is part of the workload, though no setting says what is in it.
    return one.fingerprint == other.fingerprint && one.nodes.size() == other.nodes.size() &&
           one.nodes.front().fact(fact::sourceDigest) == other.nodes.front().fact(fact::sourceDigest);
}

bool sameName(const Run& one, const Run& other)
{
    return one.lead().workload == other.lead().workload && one.scale == other.scale;
}

std::string keyOf(const Run& run)
{
    return run.leadStream == 0 ? run.uuid : fmt::format("{}/{}", run.uuid, run.leadStream);
}

bool shareATrial(const Runs& some, const Runs& others)
{
    return std::ranges::any_of(some, [&](const Run* one) {
        return std::ranges::any_of(others, [&](const Run* other) {
            return one->counts() && other->counts() && one->candidate == other->candidate &&
                   one->repeat == other->repeat;
        });
    });
}

/// Matched runs under two names are one set when the workload or scale was renamed between candidates. When a
/// candidate ran under both, the plan asked for both, and they stay apart.
std::vector<Runs> groupRuns(std::span<const Run> runs)
{
    std::vector<Runs> named;
    for (const Run& run : runs | std::views::filter([](const Run& each) {
                              return !each.exclusion && !busySought(each) && each.scale != eachAlone &&
                                     !isImported(each);
                          })) {
        const auto group = std::ranges::find_if(
            named, [&](const Runs& each) { return matches(*each.front(), run) && sameName(*each.front(), run); });
        (group == named.end() ? named.emplace_back() : *group).push_back(&run);
    }
    std::vector<Runs> groups;
    for (const Runs& next : named) {
        const auto group = std::ranges::find_if(groups, [&](const Runs& each) {
            return matches(*each.front(), *next.front()) && !shareATrial(each, next);
        });
        Runs& into = group == groups.end() ? groups.emplace_back() : *group;
        into.insert(into.end(), next.begin(), next.end());
        std::ranges::sort(into, {}, &Run::id);
    }
    return groups;
}

Runs chooseRuns(const Runs& group, const std::string& candidate)
{
    Runs chosen;
    const Run* last = nullptr;
    for (const Run* run : group | std::views::reverse) {
        if (run->candidate != candidate) {
            continue;
        }
        last = last != nullptr ? last : run;
        if (run->counts() && (chosen.empty() || samePlace(*run, *chosen.front())) &&
            std::ranges::find(chosen, run->repeat, &Run::repeat) == chosen.end()) {
            chosen.push_back(run);
        }
    }
    std::ranges::reverse(chosen);
    return chosen.empty() && last != nullptr ? Runs{last} : chosen;
}

Runs runsLeftOut(std::span<const Run> runs, const Runs& group, const Run& shown)
{
    Runs others;
    for (const Run& run : runs) {
        const bool notable = run.exclusion || run.state == RunState::Failed || (run.counts() && !samePlace(run, shown));
        if (notable && !isImported(run) && &run != &shown && run.candidate == shown.candidate && matches(run, shown) &&
            std::ranges::any_of(group, [&](const Run* member) { return sameName(*member, run); })) {
            others.push_back(&run);
        }
    }
    return others;
}

void addDifferences(const SettingTexts& one, const SettingTexts& other, std::set<std::string>& keys)
{
    std::vector<std::pair<std::string, std::string>> different;
    std::ranges::set_symmetric_difference(one, other, std::back_inserter(different));
    for (const auto& [key, value] : different) {
        keys.insert(key);
    }
}

bool areNamesakes(const MatchedSet& one, const MatchedSet& other)
{
    return one.workload == other.workload && one.scale == other.scale;
}

std::string variantOf(const MatchedSet& set, std::span<const MatchedSet> sets)
{
    std::vector<SettingTexts> namesakes;
    for (const MatchedSet& other : sets) {
        if (areNamesakes(set, other)) {
            namesakes.push_back(conditionsOf(other.sample()));
        }
    }
    return variantAmong(conditionsOf(set.sample()), namesakes);
}

bool hasCounting(const MatchedSet& set, const std::string& candidate)
{
    const Entry* entry = set.entryOf(candidate);
    return entry != nullptr && entry->counts() && !isImported(*entry);
}

/// Compares each candidate's newest way of running a workload with each other's, where they have none in common.
Unmatched unmatchedAmong(std::span<const MatchedSet* const> namesakes)
{
    std::vector<std::pair<std::string, const MatchedSet*>> newest;
    for (const MatchedSet* set : namesakes) {
        for (const Entry& entry : set->entries) {
            if (entry.counts() && !isImported(entry) &&
                std::ranges::none_of(newest, [&](const auto& seen) { return seen.first == entry.candidate; })) {
                newest.emplace_back(entry.candidate, set);
            }
        }
    }
    std::set<std::string> keys;
    std::set<std::string> candidates;
    for (const auto& one : newest) {
        for (const auto& other : newest) {
            if (std::ranges::none_of(namesakes, [&](const MatchedSet* set) {
                    return hasCounting(*set, one.first) && hasCounting(*set, other.first);
                })) {
                addDifferences(conditionsOf(one.second->sample()), conditionsOf(other.second->sample()), keys);
                candidates.insert(one.first);
            }
        }
    }
    return {namesakes.front()->workload,
            namesakes.front()->scale,
            {candidates.begin(), candidates.end()},
            {keys.begin(), keys.end()}};
}

} // namespace

bool samePlace(const Run& one, const Run& other)
{
    return one.lead().path == other.lead().path && one.hosts() == other.hosts();
}

SettingTexts conditionsOf(const Run& run)
{
    SettingTexts texts = run.lead().settings;
    texts["kind"] = run.lead().kind;
    if (run.streams.size() > 1) {
        texts["mix"] = run.fingerprint.substr(0, 6);
    }
    if (const std::string digest = run.nodes.front().fact(fact::sourceDigest); !digest.empty()) {
        texts["source_files"] = digest.substr(0, 6);
    }
    texts["nodes"] = std::to_string(run.nodes.size());
    return texts;
}

std::string variantAmong(const SettingTexts& own, std::span<const SettingTexts> namesakes)
{
    std::set<std::string> keys;
    for (const SettingTexts& other : namesakes) {
        addDifferences(own, other, keys);
    }
    std::vector<std::string> parts;
    parts.reserve(keys.size());
    for (const std::string& key : keys) {
        parts.push_back(own.contains(key) ? fmt::format("{} = {}", key, own.at(key)) : "no " + key);
    }
    return join(parts, ", ");
}

const Entry* MatchedSet::entryOf(std::string_view candidate) const
{
    const auto found = std::ranges::find(entries, candidate, &Entry::candidate);
    return found == entries.end() ? nullptr : &*found;
}

MatchedSet setOf(const Runs& group, std::span<const Run> runs, std::span<const std::string> candidates)
{
    MatchedSet set{
        .key = keyOf(*group.front()), .workload = group.back()->lead().workload, .scale = group.back()->scale};
    for (const std::string& candidate : candidates) {
        if (const Runs chosen = chooseRuns(group, candidate); !chosen.empty()) {
            set.entries.push_back({candidate, chosen, runsLeftOut(runs, group, *chosen.front())});
        }
    }
    return set;
}

std::vector<MatchedSet> matchRuns(std::span<const Run> runs, std::span<const std::string> candidates)
{
    std::vector<MatchedSet> sets;
    std::map<std::string, std::size_t> workloadOrder;
    for (const Runs& group : groupRuns(runs)) {
        MatchedSet set = setOf(group, runs, candidates);
        workloadOrder.try_emplace(set.workload, workloadOrder.size());
        sets.push_back(std::move(set));
    }
    std::ranges::sort(sets, {}, [&](const MatchedSet& set) {
        const bool lastScale = set.scale == "slice";
        return std::tuple(workloadOrder.at(set.workload), set.sample().nodes.size(), lastScale, set.scale,
                          -set.sample().id);
    });
    for (MatchedSet& set : sets) {
        set.variant = variantOf(set, sets);
    }
    return sets;
}

const Entry* counterpartOf(const Run& run, std::span<const MatchedSet> sets, bool (*fits)(const Run&, const Run&))
{
    for (const MatchedSet& set : sets) {
        const Entry* entry = set.entryOf(run.candidate);
        if (entry != nullptr && entry->counts() && !isImported(*entry) && fits(run, *entry->runs.front())) {
            return entry;
        }
    }
    return nullptr;
}

std::vector<Unmatched> findUnmatched(std::span<const MatchedSet> sets)
{
    std::vector<Unmatched> found;
    for (const MatchedSet& set : sets) {
        // Imported sets come after the measured ones, and unmatchedImports() tells how they differ.
        if (isAllImported(set)) {
            break;
        }
        std::vector<const MatchedSet*> namesakes;
        for (const MatchedSet& other : sets) {
            if (areNamesakes(set, other)) {
                namesakes.push_back(&other);
            }
        }
        if (namesakes.front() == &set) {
            if (Unmatched unmatched = unmatchedAmong(namesakes); !unmatched.candidates.empty()) {
                found.push_back(std::move(unmatched));
            }
        }
    }
    return found;
}

} // namespace fg
