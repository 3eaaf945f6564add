#pragma once

#include "core/analysis/searches.h"
#include "core/analysis/sweeps.h"
#include "core/query/views.h"

namespace fg {

Choice choiceOf(const MatchedSet& set);
Choice choiceOf(const SweptSets& swept);
Choice choiceOf(const SearchSets& search);

/// A sweep stands in place of the sets that its lists asked for.
std::vector<Choice> choicesAmong(std::span<const MatchedSet> sets);

} // namespace fg
