#pragma once

#include "core/analysis/matching.h"
#include "core/analysis/standing.h"

// The caveats that a run's own totals cannot show: they take its repeats, or the other candidates.
namespace fg {

/// Those that all of a candidate's repeats have in common. `set` has its rivals, and is null where there are none.
std::vector<Caveat> sharedCaveats(const Standing& standing, const MatchedSet* set);

/// Standing::caveats(), and then those.
std::vector<Caveat> allCaveats(const Standing& standing, const MatchedSet* set);

namespace caveat {

// repeats.cpp
std::optional<std::string> noisyRepeats(const Standing& standing);
std::optional<std::string> straggler(const Standing& standing);

// rivals.cpp
std::optional<std::string> sameStorage(const Run& run, const MatchedSet& set);
std::optional<std::string> differentClients(const Run& run, const MatchedSet& set);

} // namespace caveat
} // namespace fg
