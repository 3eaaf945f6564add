#pragma once

#include "core/record/run.h"

#include <span>

namespace fg {

/// Whether they used the same path and nodes.
bool samePlace(const Run& one, const Run& other);
/// What runs must share to match: their settings, "kind" and the number of "nodes".
SettingTexts conditionsOf(const Run& run);
/// What tells these conditions from the others: "block_size = 4KiB".
std::string variantAmong(const SettingTexts& own, std::span<const SettingTexts> namesakes);

/// One candidate's part in a set of matched runs.
struct Entry {
    std::string candidate;
    /// Its complete runs on the path and nodes that it last used, one for each repeat. Without any, its last run.
    std::vector<const Run*> runs;
    /// Its other runs here that failed, were excluded, or completed on another path or other nodes.
    std::vector<const Run*> leftOut;

    [[nodiscard]] bool counts() const { return runs.front()->counts(); }
};

/// Runs with one fingerprint and number of nodes, which may therefore be compared.
struct MatchedSet {
    std::string key;
    /// As its latest run calls them.
    std::string workload;
    std::string scale;
    /// What tells it from other sets of that name and scale: "block_size = 4KiB". Empty when there are none.
    std::string variant;
    /// In the evaluation's order of candidates.
    std::vector<Entry> entries;

    [[nodiscard]] const Run& sample() const { return *entries.front().runs.front(); }
    [[nodiscard]] const Entry* entryOf(std::string_view candidate) const;
};

/// Of matched runs that are not excluded, oldest first, which point into `runs`. It has no variant.
MatchedSet setOf(const std::vector<const Run*>& group, std::span<const Run> runs,
                 std::span<const std::string> candidates);

/// Sorts the runs that are neither excluded nor trials of a search into sets: by workload in the order of running, then
/// by nodes, and then the newest first. The sets point into `runs`.
std::vector<MatchedSet> matchRuns(std::span<const Run> runs, std::span<const std::string> candidates);

/// The same candidate's complete runs that are to `run` what `fits(run, other)` asks for. Null when there are none.
const Entry* counterpartOf(const Run& run, std::span<const MatchedSet> sets, bool (*fits)(const Run&, const Run&));

/// A workload that some candidates ran one way and others another, so that they cannot be compared.
struct Unmatched {
    std::string workload;
    std::string scale;
    std::vector<std::string> candidates;
    /// The settings that differ, and "nodes" if their number does.
    std::vector<std::string> differences;
};

std::vector<Unmatched> findUnmatched(std::span<const MatchedSet> sets);

} // namespace fg
