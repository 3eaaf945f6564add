#pragma once

#include "core/analysis/decision/claim.h"
#include "core/analysis/matching.h"
#include "core/analysis/standing.h"

namespace fg {

/// Of another kind than `block`, the nearest that `block` can ask. None for settings that this version cannot read.
std::optional<ClaimedLoad> loadOf(const Run& run);

/// Where the run is not what the claim states: "depth 1, not 32".
std::vector<std::string> differencesFrom(const Claim& claim, const Run& run);

/// Among those with complete runs of the claim's candidate: of the workload that it names, or else of any `block`
/// workload, with its latest settings, the one that fits best. Null if there is none.
const MatchedSet* setNearest(const Claim& claim, std::span<const MatchedSet> sets);

enum class ClaimOutcome : std::uint8_t { Reached, NotReached, Unproven, OtherConditions, Untested };

/// "reached", "not reached", "unproven", "other conditions", "untested".
std::string_view nameOf(ClaimOutcome outcome);

/// One claimed figure beside the measured one.
struct ClaimedFigure {
    /// "iops", "throughput" or "latency".
    std::string name;
    Unit unit = Unit::PerSecond;
    double claimed = 0;
    /// Pooled, of reads and writes together. A latency is the claim's statistic, or else the mean.
    std::optional<double> measured;
    std::optional<Estimate::Bounds> interval;
    bool lowerBound = false;
    ClaimOutcome outcome = ClaimOutcome::Untested;
    /// Empty where the outcome says it all.
    std::string why;
};

/// `standing` may be null. A figure is not reached only if the claim states all its conditions, the runs had just
/// those, nothing held their clients back, and their whole interval falls short by more than rounding.
std::vector<ClaimedFigure> figuresOf(const Claim& claim, const Standing* standing);

} // namespace fg
