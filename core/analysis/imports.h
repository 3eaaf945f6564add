#pragma once

#include "core/analysis/matching.h"

namespace fg {

/// Adds the imported ones among `runs` to the sets of the measured ones. They join a set that they match, but never the
/// measured runs of their own candidate. The rest come last, in sets of their own.
void addImportedSets(std::vector<MatchedSet>& sets, std::span<const Run> runs, std::span<const std::string> candidates);

bool isImported(const Entry& entry);
bool hasImported(const MatchedSet& set);
bool isAllImported(const MatchedSet& set);

/// How an imported run stands to the run that is most like it: a measured one, or else another candidate's.
struct ImportMatch {
    struct Difference {
        /// A setting, "kind", "nodes", or an option of the other tool.
        std::string key;
        /// None where a source does not say. Empty where the setting is left out.
        std::optional<std::string> own;
        std::optional<std::string> other;
    };

    /// Null when there is no run of its kind.
    const Entry* nearest = nullptr;
    /// Empty when they match.
    std::vector<Difference> differences;

    [[nodiscard]] bool matches() const { return nearest != nullptr && differences.empty(); }
    /// "It matches ...", or what differs. Empty without a nearest run.
    [[nodiscard]] std::string text() const;
};

/// It points into `sets`.
ImportMatch matchOf(const Run& imported, std::span<const MatchedSet> sets);

/// One for each set of imported runs that differs from the run that is most like it.
std::vector<Unmatched> unmatchedImports(std::span<const MatchedSet> sets);

} // namespace fg
