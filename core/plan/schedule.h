#pragma once

#include "core/plan/plan.h"

#include <span>

namespace fg {

/// One run that a plan asks for. The indexes point into the plan.
struct PlannedRun {
    std::size_t candidate = 0;
    std::size_t workload = 0;
    Scale scale;
    /// From 1. In a search it only numbers the trials, whose GPUs and repeats are chosen as it goes.
    int repeat = 1;
    /// At the scale Each: the node whose turn it is.
    std::size_t node = 0;

    bool operator==(const PlannedRun&) const = default;
};

/// Every run, in the order of running: by workload, then scale, then repeat. Candidates take turns (A B, B A), so that
/// drift favours nobody, and so do the halves of a scenario. Those that cannot run are left out.
std::vector<PlannedRun> schedule(const Plan& plan);
/// How many those would be with no node absent, without making them.
std::size_t runCount(const Plan& plan);

/// A scenario's own, or else the plan's. Sweeps, searches and mixes do not run on each node alone.
std::vector<Scale> scalesOf(const Plan& plan, const NamedWorkload& workload);

/// False if absent nodes leave a stream, or a scenario's other half, with none, or its fault with nobody to make it.
bool canRun(const Plan& plan, const PlannedRun& run);

/// The nodes that run any of its streams, as sorted indexes into the plan's.
std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run);
/// Those of one stream, which are fewer only where another tenant has nodes of its own.
std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run, std::size_t stream);

/// Warm-up and measuring, without the time to write datasets.
Duration timeNeeded(const Plan& plan, std::span<const PlannedRun> runs);

/// What the datasets take on the candidate that needs most, with the most scratch of any run. Workloads with the same
/// shape of dataset share it.
struct SpaceNeeded {
    Bytes perNode;
    /// Over all of its nodes.
    Bytes total;
};
SpaceNeeded spaceNeeded(const Plan& plan);

} // namespace fg
