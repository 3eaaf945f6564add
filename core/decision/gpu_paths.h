#pragma once

#include "core/analysis/gds.h"
#include "core/decision/grounds.h"
#include "core/decision/topics.h"

// The ways to GPU memory, side by side.
namespace fg {

/// One candidate's repeats with one engine.
struct EngineResult {
    /// As the plan names it or, where that leaves it open, as the nodes chose.
    std::string engine;
    const MatchedSet* set = nullptr;
    const Standing* standing = nullptr;
    GdsFinding path;
    std::optional<double> cpuSecondsPerGigabyte;

    /// The same candidate's result that this is set against: that of `cuda`, or else the first. Null for that one, and
    /// unless both are complete and from the same path and nodes.
    const Standing* baseline = nullptr;
    std::string baselineEngine;
    Contrast cpu;
};

/// Runs that differ in their engine alone, of which at least one goes to GPU memory.
struct EngineContest {
    std::string workload;
    std::string scale;
    std::size_t nodes = 0;
    Metric throughput;
    Metric tail;
    /// By candidate, and then from the engines that stay in host memory to `cufile`.
    std::vector<EngineResult> results;
};

/// They point into `grounds`.
std::vector<EngineContest> engineContestsOf(const Grounds& grounds);

Topic gpuPathsTopic(const Grounds& grounds);

doc::Cell cpuCostCell(double secondsPerGigabyte);
/// "proven direct", "fell back", in its tone.
doc::Cell gpuPathCell(GdsPath path);

} // namespace fg
