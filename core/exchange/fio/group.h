#pragma once

#include "core/exchange/fio/output.h"
#include "core/exchange/foreign.h"

#include <set>

// The jobs of a group ran together, and make one run.
namespace fg {

using FioGroup = std::vector<const FioJob*>;

/// A run, with what it takes to find its logs.
struct FioRun {
    ForeignRun run;
    bool isTotalLatency = true;
    bool countsMicroseconds = false;
    /// Its jobs on all hosts; and the numbers that fio gives them on each, from the first to one past the last.
    std::optional<std::uint64_t> threads;
    std::optional<std::pair<std::uint64_t, std::uint64_t>> numbers;
    /// How the names of its logs start; none when its options are not known.
    std::optional<std::set<std::string>> logNames;
    /// Whether its latency logs hold each window's maximum, rather than its mean.
    bool logsMaxima = false;
};

/// Its operations, parts and seconds.
void addFigures(FioRun& made, const FioGroup& group);
/// Its settings, depth and size of requests, once it has its figures. `hosts` is 0 when it is not known.
void addSettings(FioRun& made, const FioGroup& group, std::size_t hosts);
/// From its figures and, as far as they are known, its settings.
std::string governingMetricOf(const ForeignRun& run);

/// One for each group that did anything or failed. `notes` is told of the others.
std::vector<FioRun> runsOf(const FioOutput& output, const SourceFile& file, std::vector<std::string>& notes);

} // namespace fg
