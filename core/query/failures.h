#pragma once

#include "core/analysis/outage.h"
#include "core/query/snapshot.h"

namespace fg {

/// How one candidate came through a scenario's fault.
struct Survival {
    [[nodiscard]] const Run& run() const { return *runs.back(); }
    /// Whether the fault shows in every repeat.
    [[nodiscard]] bool alwaysTraced() const;

    /// Those that count, and what happened in each.
    std::vector<const Run*> runs;
    std::vector<Disruption> repeats;
    Disruption worst;
    /// Of the repeat with the longest outage.
    std::string worstNode;
    /// Those of its runs that bear on the outage. A fault causes others, such as unfinished work, on purpose.
    std::vector<Caveat> caveats;
};

/// One scenario's matched runs.
struct FailureTest {
    std::string name;
    /// As the plan names it.
    std::string workload;
    const MatchedSet* set = nullptr;
    StoredFault fault;
    std::vector<Survival> candidates;
};

/// None unless some candidate has a run with a fault that counts.
std::optional<FailureTest> failureTestOf(const Snapshot& snapshot, const MatchedSet& set);
/// Those in which some candidate has a run that counts. They point into the snapshot.
std::vector<FailureTest> failureTestsIn(const Snapshot& snapshot);

/// The reasons not to take its figures at their word that its course gives.
std::vector<Caveat> faultCaveats(const Survival& survival, const StoredFault& fault);
/// Those and its runs' own, each a sentence.
std::vector<std::string> doubtsAbout(const Survival& survival, const StoredFault& fault);

} // namespace fg
