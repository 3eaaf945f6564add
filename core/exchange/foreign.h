#pragma once

#include "core/record/run.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fg {

/// What another tool says of one kind of operation. What it does not say is none.
struct ForeignOperation {
    std::optional<std::uint64_t> count;
    std::optional<std::uint64_t> bytes;
    std::optional<std::uint64_t> errors;
    std::optional<double> iops;
    std::optional<double> bytesPerSecond;

    // Latencies, in nanoseconds.
    std::optional<double> mean;
    std::optional<double> max;
    /// By percent.
    std::map<double, double> percentiles;
    /// Empty unless the tool gives buckets that are about as fine as ours.
    Histogram latency;
};

/// By our names: "read", "write", "fsync", "create", "stat", "delete", "save", "restore".
using ForeignOperations = std::map<std::string, ForeignOperation, std::less<>>;

/// A job or a host with figures of its own.
struct ForeignPart {
    std::string name;
    /// Empty when it is not known.
    std::string host;
    ForeignOperations ops;
};

/// One result of another tool: what ran together, once.
struct ForeignRun {
    std::string workload;
    /// One of our kinds, if it did that kind of work. Otherwise empty.
    std::string kind;
    /// Those of that kind's settings that the source gives or implies, for one node, spelt as in a plan.
    SettingTexts settings;
    /// Whether all settings that shape the load are known, so that those left out above have our defaults.
    bool settingsAreComplete = false;
    /// Options that shaped the load and that we have no setting for, as the source spells them.
    std::vector<std::string> otherOptions;
    /// The metric that the tool leads with: "read.throughput", "gpu.stall".
    std::string governingMetric;

    /// Complete, Failed or Interrupted; for the last two, `error` says why.
    RunState state = RunState::Complete;
    std::string error;
    /// ISO 8601, UTC. This and `path` are empty when they are not known.
    std::string startedAt;
    std::string path;
    std::optional<double> seconds;
    std::optional<std::size_t> nodeCount;

    /// Of the whole run.
    ForeignOperations ops;
    std::vector<ForeignPart> parts;
    /// Its course over time, all parts together, from tick 0 and with equal lengths. Only logs give it.
    std::vector<Interval> ticks;
    std::optional<std::size_t> gpus;
    /// As the tool emulated it.
    std::optional<double> stallPercent;
    /// The most requests that all nodes together could have in flight, and the mean size of one.
    std::optional<double> depth;
    std::optional<double> requestBytes;

    /// What else is worth keeping, as label and text for people: {"Latency", "total (lat_ns)"}.
    std::vector<std::pair<std::string, std::string>> details;
    /// Sentences: what the source itself gives as reasons for doubt.
    std::vector<std::string> doubts;
    /// The files that it was read from, as indexes into those that the reader was given.
    std::vector<std::size_t> sources;
};

/// All that some files of one format hold.
struct ForeignResults {
    /// With its version, if known: "fio 3.33".
    std::string tool;
    std::vector<ForeignRun> runs;
    /// A vendor's claims, each with the keys of a [[claim]] table but `candidate`.
    std::vector<SettingTexts> claims;
    /// Sentences: what was left out, and why.
    std::vector<std::string> notes;
};

} // namespace fg
