#pragma once

#include "core/analysis/staging.h"
#include "core/terms/term.h"

namespace fg {

/// Where a stage's data should lie: on the nodes' own drives, on shared storage, or on both with a copy between.
enum class Placement : std::uint8_t { Unknown, Local, Shared, Staged };

std::string_view nameOf(Placement placement);

struct PlacementAdvice {
    Placement placement = Placement::Unknown;
    /// Sentences.
    std::vector<std::string> reasons;
};

/// The cluster that is to be bought, which may be larger than the one that was measured.
struct PlannedCluster {
    std::optional<double> nodes;
    /// In bytes.
    std::optional<double> data;
    std::optional<double> nodeCapacity;
    /// The inputs that would make those known: "[cost] gpus".
    std::vector<std::string> missing;
};

PlannedCluster clusterOf(const Terms& terms);

/// What one candidate's runs say on a stage's placement.
struct PlacementEvidence {
    std::string candidate;
    /// Training: its stall when it reads from the candidate, in percent, and what staging did.
    std::optional<double> stall;
    std::optional<Staging> staging;
    bool stallIsOfRealGpus = false;
    /// Checkpoints: how long the ranks wait, in nanoseconds, when they write to the candidate and to local drives.
    std::optional<double> directPause;
    std::optional<double> localPause;
};

/// For the stage that a kind of workload models.
PlacementAdvice placementFor(std::string_view kind, const PlannedCluster& cluster, const PlacementEvidence& evidence);

} // namespace fg
