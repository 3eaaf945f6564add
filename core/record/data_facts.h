#pragma once

// More facts of the data that a run read, and of where it lay.
namespace fg::fact {

/// Like `datasetBytes`, of all that the node may read.
inline constexpr const char* datasetFiles = "dataset_files";
/// "true" when all nodes read one dataset; otherwise absent.
inline constexpr const char* datasetShared = "dataset_shared";
/// Whether every node saw the others' files under its own path. Present when the workload needed to know.
inline constexpr const char* pathShared = "path.shared";
/// Of the names and sizes in the user's own dataset.
inline constexpr const char* sourceDigest = "source.digest";
/// The node's folder on a local disk. What is mounted there has the usual names after the prefix.
inline constexpr const char* scratchPath = "scratch.path";
inline constexpr const char* scratchPrefix = "scratch.";
/// How long the node took to copy the dataset there, through its sync.
inline constexpr const char* stagingTime = "staging.time_ns";
/// The share of the original in the node's page cache just before that.
inline constexpr const char* stagingCachedPercent = "staging.resident_percent";

} // namespace fg::fact
