#pragma once

#include "core/analysis/decision/requirement_scope.h"
#include "core/analysis/validity.h"

namespace fg {

struct Snapshot;

/// Gives a run all its caveats: its own, and those that only its repeats and its rivals show. Keep one for many runs,
/// as it reads each candidate's repeats only once. The snapshot must outlive it.
class Appraiser {
public:
    /// With `standings`, it reads nothing itself.
    explicit Appraiser(const Snapshot& snapshot, StandingsOf standings = {});

    /// Of one of the snapshot's runs.
    Appraisal of(const Result& result);

private:
    struct Company {
        const MatchedSet* set = nullptr;
        std::size_t entry = 0;
    };
    const std::vector<Caveat>& sharedIn(Company company);

    const Snapshot& snapshot_;
    StandingsOf standings_;
    /// By run and stream.
    std::map<std::pair<RunId, std::uint32_t>, Company> companies_;
    std::map<const Entry*, std::vector<Caveat>> shared_;
};

} // namespace fg
