#pragma once

#include "core/analysis/matching.h"

namespace fg {

/// Matched sets that differ in one setting only, and so lie on one curve for each candidate.
struct SweptSets {
    struct Value {
        /// As a plan spells it.
        std::string text;
        const MatchedSet* set = nullptr;
    };

    /// Stays the same as runs are added.
    std::string key;
    /// As its latest run calls them.
    Sweep sweep;
    std::string scale;
    /// What tells it from other sweeps of that name, key and scale. Empty when there are none.
    std::string variant;
    /// Whether the values are amounts, rather than names such as engines.
    bool continuous = false;
    /// Two or more, rising. Either all of them use the null engine or none does.
    std::vector<Value> values;

    [[nodiscard]] const Run& sample() const { return values.front().set->sample(); }
};

/// In the order of `sets`, into which they point. A sweep also takes in sets that fit it though they ran under another
/// name, since resuming does not run those again.
std::vector<SweptSets> findSweeps(std::span<const MatchedSet> sets);

/// The runs of a set that were asked for by a list that makes a curve.
std::vector<const Run*> sweptRunsOf(const MatchedSet& set);

} // namespace fg
