#pragma once

#include "core/analysis/matching.h"

// Which runs a requirement, a claim or the cost means by a workload's name. Letter case never matters.
namespace fg {

bool sameWorkload(std::string_view one, std::string_view other);

/// Whether it is the name of the set's workload, or of the sweep, mix or suite that the set is part of.
bool goesBy(const MatchedSet& set, std::string_view name);

/// Those that go by the name, in their order. All of them, for an empty name.
std::vector<const MatchedSet*> setsCalled(std::string_view name, std::span<const MatchedSet> sets);

/// By their latest complete runs. A run that was cancelled at once, for a slip in the plan, must not void the others.
bool isOlder(const MatchedSet* one, const MatchedSet* other);

/// A run with the settings that the set's workload last had, at any scale. `set` is one of `sets`.
const Run& latestRunOf(const MatchedSet& set, std::span<const MatchedSet> sets);

/// Only such a set counts, or a candidate could be judged on an easier load that has since been given up.
bool hasLatestSettings(const MatchedSet& set, std::span<const MatchedSet> sets);

} // namespace fg
