#pragma once

#include "core/analysis/decision/feature_scores.h"
#include "core/analysis/decision/placement.h"

namespace fg {

class Grounds;

/// One workload's governing metric, at the largest scale at which candidates can be compared.
struct WorkloadFit {
    /// The key of the matched set.
    std::string choice;
    std::string workload;
    std::string scale;
    std::size_t nodes = 0;
    /// Its name, or "gpus_per_node" for a search.
    std::string metric;
    /// The candidate with the best pooled value. It is the best only if the intervals say so against every other.
    std::string leader;
    bool clear = false;
    double value = 0;
    std::string valueText;
    std::size_t compared = 0;
    /// The candidates that have no complete runs to match.
    std::vector<std::string> unranked;
    /// The codes of the caveats on the leader's runs.
    std::vector<std::string> caveats;
    bool simulated = false;
    /// Its reads were of local disks, so it does not tell the candidates apart.
    bool staged = false;
    std::string finding;
};

struct StageFit {
    /// The kind of workload that models it.
    std::string_view kind;
    std::string_view title;
    /// Empty if it was not measured.
    std::vector<WorkloadFit> workloads;
    PlacementAdvice advice;
};

struct PipelineFit {
    PlannedCluster cluster;
    std::vector<StageFit> stages;
};

PipelineFit fitOf(const Grounds& grounds);

struct FeatureTable {
    std::vector<Feature> features;
    std::vector<FeatureScore> scores;
};

FeatureTable featureTableOf(const Grounds& grounds);

} // namespace fg
