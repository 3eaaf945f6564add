#pragma once

#include "core/query/comparison.h"
#include "core/query/snapshot.h"

namespace fg {

// The sets that have a bearing on one set: those that do not match it, and its other scales.

/// Namesakes first.
std::vector<LensOptions::Other> othersOf(const MatchedSet& set, const Snapshot& snapshot);

/// With the candidates that it lacks from the sets with these keys. If there are any, it is no longer matched.
MatchedSet withOthers(MatchedSet set, const Snapshot& snapshot, std::span<const std::string> keys);

/// The metric per node, by number of nodes, for each of the set's candidates. Empty when it ran at one scale only.
/// `repeat` is 0 for all.
std::vector<Series> scalingOf(const MatchedSet& set, const Snapshot& snapshot, std::string_view metric, int repeat);

} // namespace fg
