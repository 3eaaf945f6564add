#pragma once

#include "core/query/snapshot.h"
#include "core/query/views.h"

namespace fg {

/// A view with only `matched`, `match` and `cacheNote` set.
CompareView describeMatch(const MatchedSet& set, std::span<const Unmatched> unmatched);

} // namespace fg
