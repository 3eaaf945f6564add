#include "core/analysis/imports.h"

#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Runs = std::vector<const Run*>;

bool haveOneFingerprint(const Run& one, const Run& other)
{
    return one.fingerprint == other.fingerprint && one.nodes.size() == other.nodes.size();
}

/// The repeats of each trial, in the order of their import.
std::vector<Runs> trialsAmong(std::span<const Run> runs)
{
    std::vector<Runs> trials;
    for (const Run& run : runs) {
        if (isImported(run)) {
            const auto same = std::ranges::find_if(trials, [&](const Runs& trial) {
                const Run& first = *trial.front();
                return haveOneFingerprint(first, run) && first.candidate == run.candidate && samePlace(first, run);
            });
            (same == trials.end() ? trials.emplace_back() : *same).push_back(&run);
        }
    }
    return trials;
}

/// Without runs if all are excluded.
Entry entryOf(const Runs& trial)
{
    Entry entry{.candidate = trial.front()->candidate};
    const Run* last = nullptr;
    for (const Run* run : trial) {
        last = run->exclusion ? last : run;
        if (run->counts()) {
            entry.runs.push_back(run);
        }
    }
    if (entry.runs.empty() && last != nullptr) {
        entry.runs.push_back(last);
    }
    std::ranges::copy_if(trial, std::back_inserter(entry.leftOut), [&](const Run* run) {
        return (run->exclusion || run->state == RunState::Failed) && std::ranges::count(entry.runs, run) == 0;
    });
    return entry;
}

MatchedSet& setFor(const Run& run, std::vector<MatchedSet>& sets)
{
    MatchedSet* found = nullptr;
    for (MatchedSet& set : sets) {
        if (haveOneFingerprint(set.sample(), run) && set.entryOf(run.candidate) == nullptr &&
            (found == nullptr || (set.workload == run.lead().workload && !isAllImported(set)))) {
            found = &set;
        }
    }
    return found != nullptr
               ? *found
               : sets.emplace_back(MatchedSet{.key = run.uuid, .workload = run.lead().workload, .scale = run.scale});
}

} // namespace

void addImportedSets(std::vector<MatchedSet>& sets, std::span<const Run> runs, std::span<const std::string> candidates)
{
    const std::size_t measured = sets.size();
    for (const Runs& trial : trialsAmong(runs)) {
        if (Entry entry = entryOf(trial); !entry.runs.empty()) {
            std::vector<Entry>& entries = setFor(*entry.runs.front(), sets).entries;
            entries.push_back(std::move(entry));
            std::ranges::sort(entries, {},
                              [&](const Entry& each) { return std::ranges::find(candidates, each.candidate); });
        }
    }
    const std::span<MatchedSet> added = std::span(sets).subspan(measured);
    for (MatchedSet& set : added) {
        const auto namesakes = std::ranges::count_if(
            added, [&](const MatchedSet& other) { return other.workload == set.workload && other.scale == set.scale; });
        set.variant = namesakes > 1 ? fmt::format("imported, run {}", set.sample().id) : "imported";
    }
}

bool isImported(const Entry& entry)
{
    return isImported(*entry.runs.front());
}

bool hasImported(const MatchedSet& set)
{
    return std::ranges::any_of(set.entries, [](const Entry& entry) { return isImported(entry); });
}

bool isAllImported(const MatchedSet& set)
{
    return std::ranges::all_of(set.entries, [](const Entry& entry) { return isImported(entry); });
}

} // namespace fg
