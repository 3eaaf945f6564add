#pragma once

#include "core/analysis/verdict.h"
#include "core/record/run.h"

#include <memory>

namespace fg {

struct RunGists;

/// A run with its totals. They cover the time after warm-up in which all its nodes were running.
struct Result {
    Run run;
    Interval pooled;
    /// In the order of the run's nodes.
    std::vector<Interval> nodes;
    /// Of all nodes together.
    Interval warmup;
    /// Null for a run without telemetry.
    std::shared_ptr<const RunGists> seen;
};

/// The reasons to doubt a run that its stored facts and totals give.
std::vector<Caveat> caveatsOf(const Result& result);

/// What a reader must know of what the run measured, though it is no reason for doubt.
std::vector<std::string> remarksOn(const Run& run);

/// What the run's cache state does and does not prove.
std::string cacheNote(const Run& run);
/// The mean over the nodes that could tell.
std::optional<double> cachedPercent(const Run& run);

/// A setting that is a plain count; 0 when the run has no such setting. Not for `rate` or `block_size`.
std::size_t countSetting(const Run& run, std::string_view key);
/// None when this version cannot make sense of what is stored.
std::optional<WorkloadSettings> settingsOf(const Run& run);
bool usesNullEngine(const Run& run);
/// Whether its time includes a final flush of what it wrote.
bool flushesAtEnd(const Run& run);
/// Whether it trained from a copy on the nodes' local disks.
bool isStaged(const Run& run);

std::optional<std::uint64_t> counterIn(const Interval& interval, std::string_view name);
double completedIn(const Interval& interval, std::string_view operation);
/// The reads and writes that completed.
double transfersIn(const Interval& interval);

/// The job's emulated GPUs, on all nodes; 0 for a workload without any.
std::size_t gpuCount(const Run& run);

} // namespace fg
