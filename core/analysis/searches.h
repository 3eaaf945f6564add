#pragma once

#include "core/analysis/matching.h"

namespace fg {

/// The trials that looked for the same thing, with the same settings and number of nodes.
struct SearchSets {
    /// It stands for the search as a whole, with its name, and with each candidate's most repeated count as entries.
    MatchedSet summary;
    /// In percent.
    double busy = 0;
    /// By GPUs per node. Each candidate has only the trials on the path and nodes that it last used.
    std::map<std::uint64_t, MatchedSet> trials;
};

/// In the order of their first trials. They point into `runs`.
std::vector<SearchSets> findSearches(std::span<const Run> runs, std::span<const std::string> candidates);

/// The searches that some candidates ran one way and others another.
std::vector<Unmatched> findUnmatched(std::span<const SearchSets> searches);

} // namespace fg
