#pragma once

#include "core/analysis/job/profile.h"

namespace fg {

class StoreReader;
struct Snapshot;

/// Stands where a watch has none of a benchmark's figures.
inline constexpr const char* noLoadOfOurs = "This run had no load of ours. See Telemetry, and the page Your job.";

/// One watching of the user's job.
struct WatchedJob {
    Run run;
    /// Its candidate's place in the evaluation.
    std::size_t candidate = 0;
    /// A slim copy keeps no beats, so it gives no profile.
    bool isSlim = false;
    JobProfile profile;
    /// By the nodes' places: why one's beats ended early or never came. Empty for most.
    std::vector<std::string> troubles;
};

/// The runs that a snapshot leaves out because they only watched.
std::vector<Run> watchesBeside(const Snapshot& snapshot);
/// Whether it was made by `feedgauge watch`.
bool isWatchedJob(const Run& run);

/// It may still be running. Throws Error.
WatchedJob readJob(const StoreReader& store, const Run& run);

} // namespace fg
