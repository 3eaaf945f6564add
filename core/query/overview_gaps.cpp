#include "core/query/overview_gaps.h"

#include "core/analysis/bucket_fit.h"
#include "core/analysis/bucket_traffic.h"
#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/query/choices.h"
#include "core/query/time_text.h"
#include "core/record/job_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Missing runs that share a line.
struct Gap {
    std::string what;
    /// The candidate that has them. Empty when the plan asks for them.
    std::string holder;
    std::size_t runs = 0;
    Duration time{};
};

void add(std::vector<Gap>& gaps, const Gap& gap)
{
    const auto same = std::ranges::find_if(
        gaps, [&](const Gap& other) { return other.what == gap.what && other.holder.empty() == gap.holder.empty(); });
    if (same == gaps.end()) {
        gaps.push_back(gap);
    } else {
        same->runs += gap.runs;
        same->time += gap.time;
    }
}

Duration lengthOf(const Run& run)
{
    return run.lead().timeline.warmup + run.lead().timeline.duration;
}

/// Its complete, measured runs.
std::span<const Run* const> runsOf(const MatchedSet& set, const std::string& candidate)
{
    const Entry* entry = set.entryOf(candidate);
    return entry != nullptr && entry->counts() && !isImported(*entry) ? entry->runs : std::span<const Run* const>();
}

/// Whether the two can be compared on this workload with other settings, so that these have been given up.
bool meetElsewhere(const Snapshot& snapshot, const MatchedSet& set, const std::string& one, const std::string& other)
{
    return runsOf(set, one).empty() && std::ranges::any_of(snapshot.sets, [&](const MatchedSet& namesake) {
               return namesake.workload == set.workload && namesake.scale == set.scale &&
                      !runsOf(namesake, one).empty() && !runsOf(namesake, other).empty();
           });
}

std::string nameOf(const MatchedSet& set, std::span<const Choice> choices)
{
    const auto listed = std::ranges::find_if(choices, [&](const Choice& choice) {
        return std::ranges::find(choice.values, set.key, &Choice::Value::key) != choice.values.end();
    });
    return (listed == choices.end() ? choiceOf(set).workload : listed->workload) + " · " + set.scale;
}

void addRepeats(std::vector<Gap>& gaps, const Snapshot& snapshot, const MatchedSet& set, const std::string& candidate,
                std::span<const Choice> choices, std::span<const QueuedRun* const> planned)
{
    std::set<int> covered;
    for (const Run* run : runsOf(set, candidate)) {
        covered.insert(run->repeat);
    }
    for (const QueuedRun* run : planned) {
        if (run->fingerprint == plannedFingerprint(set.sample()) && run->nodes == set.sample().nodes.size()) {
            covered.insert(run->repeat);
        }
    }
    for (const Entry& other : set.entries) {
        if (!other.counts() || isImported(other) || meetElsewhere(snapshot, set, candidate, other.candidate)) {
            continue;
        }
        for (const Run* run : other.runs) {
            if (covered.insert(run->repeat).second) {
                add(gaps, {nameOf(set, choices), other.candidate, 1, lengthOf(*run)});
            }
        }
    }
}

/// Each candidate needs trials of its own, so only a search that it has not begun can be told from the others'.
void addSearch(std::vector<Gap>& gaps, const SearchSets& search, const std::string& candidate)
{
    const std::string what = choiceOf(search).workload + " · " + search.summary.scale;
    std::map<std::string, Gap> trials;
    for (const auto& [gpus, set] : search.trials) {
        for (const Entry& entry : set.entries) {
            for (const Run* run : runsOf(set, entry.candidate)) {
                Gap& gap = trials.try_emplace(entry.candidate, Gap{what, entry.candidate}).first->second;
                ++gap.runs;
                gap.time += lengthOf(*run);
            }
        }
    }
    if (!trials.empty() && !trials.contains(candidate) && std::ranges::find(gaps, what, &Gap::what) == gaps.end()) {
        gaps.push_back(std::ranges::max_element(trials, {}, [](const auto& own) { return own.second.runs; })->second);
    }
}

} // namespace

Shortfall shortfallOf(const std::string& candidate, const Snapshot* snapshot, std::span<const Choice> choices,
                      std::span<const QueuedRun> planned)
{
    std::vector<Gap> gaps;
    std::vector<const QueuedRun*> own;
    for (const QueuedRun& run : planned) {
        if (run.candidate == candidate) {
            own.push_back(&run);
            add(gaps, {run.workload + " · " + run.scale, "", 1, run.length});
        }
    }
    if (snapshot != nullptr) {
        // What it cannot run is not missing.
        const bool isBucket = std::ranges::any_of(
            snapshot->runs, [&](const Run& run) { return run.candidate == candidate && isInBucket(run); });
        for (const MatchedSet& set : snapshot->sets) {
            // One run of a mix serves all its members.
            if (set.sample().leadStream == 0 && (!isBucket || obstacleToBuckets(set.sample()).empty())) {
                addRepeats(gaps, *snapshot, set, candidate, choices, own);
            }
        }
        for (const SearchSets& search : snapshot->searches) {
            if (!isBucket || obstacleToBuckets(search.summary.sample()).empty()) {
                addSearch(gaps, search, candidate);
            }
        }
    }
    Shortfall shortfall;
    for (const Gap& gap : gaps) {
        shortfall.runs += gap.runs;
        shortfall.time += gap.time;
        shortfall.lines.push_back(fmt::format("{}: {} ({}), which {}", gap.what, plural(gap.runs, "run"),
                                              timeText(gap.time),
                                              gap.holder.empty() ? "the plan asks for" : gap.holder + " has"));
    }
    shortfall.summary = gaps.empty() ? "nothing is missing"
                                     : fmt::format("{} missing, about {} to run", plural(shortfall.runs, "run"),
                                                   timeText(shortfall.time));
    return shortfall;
}

} // namespace fg
