#pragma once

#include "core/analysis/contrast.h"
#include "core/analysis/matching.h"

namespace fg {

class Grounds;

/// The matched runs whose stall is priced.
struct StallRuns {
    /// Null when there are none, and `problem` then says why, and what to do.
    const MatchedSet* set = nullptr;
    std::string problem;

    /// "\"training\" at slice scale, on 64 GPUs".
    [[nodiscard]] std::string label() const;
};

/// One candidate's stall, in percent.
struct PricedStall {
    std::optional<double> percent;
    /// By hand. Otherwise it is that of runs, and the rest tells how far to trust it.
    bool entered = false;
    /// What the runs gave, also when one that was entered takes its place.
    std::optional<double> ofRuns;
    bool ofRealGpus = false;
    std::size_t repeats = 0;
    /// 95%, of the repeats.
    std::optional<Estimate::Bounds> interval;
    bool lowerBound = false;
    /// The cluster has more GPUs than the runs.
    bool extrapolated = false;
    bool simulated = false;
    std::vector<Caveat> caveats;

    /// "entered", "measured by CUDA", "emulated, simulated, extrapolated". Empty when it is unknown.
    [[nodiscard]] std::string origin() const;
};

StallRuns stallRunsOf(const Grounds& grounds);
PricedStall pricedStallOf(const Grounds& grounds, const StallRuns& runs, const std::string& candidate);

} // namespace fg
