#pragma once

#include "core/analysis/decision/formula.h"
#include "core/analysis/matching.h"

namespace fg {

class Grounds;

/// The matched runs that tell how many requests, and how much egress, a TB takes. Each is null if there are none.
struct RequestRuns {
    const MatchedSet* reads = nullptr;
    const MatchedSet* writes = nullptr;

    /// Sentences on where the measured inputs are from.
    [[nodiscard]] std::string origin() const;
};

/// Whether any run of the candidate was in a bucket.
bool isBucket(const Grounds& grounds, const std::string& candidate);

RequestRuns requestRunsOf(const Grounds& grounds);

/// Adds the measured inputs. They are 0 for a candidate that is no bucket, and absent for a bucket that lacks the runs.
void addRequestRates(const Grounds& grounds, const RequestRuns& runs, const std::string& candidate, Amounts& amounts);

} // namespace fg
