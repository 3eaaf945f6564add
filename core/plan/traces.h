#pragma once

#include "core/exchange/trace/trace_file.h"
#include "core/plan/plan.h"

#include <mutex>

namespace fg {

/// A trace that a plan names.
struct PlannedTrace {
    PlannedTrace(std::filesystem::path path, IoTrace read) : file(std::move(path)), content(std::move(read)) {}

    /// Its facts, with the most that any of so many nodes takes.
    [[nodiscard]] const TraceFacts& factsOn(std::size_t nodes) const;

    std::filesystem::path file;
    IoTrace content;

private:
    /// Each takes a pass over the trace.
    mutable std::map<std::size_t, TraceFacts> byNodes_;
    mutable std::mutex mutex_;
};

/// A large file is read again only when it has changed, since a plan is read again and again while it is edited. Throws
/// BadInput and Cancelled.
std::shared_ptr<const PlannedTrace> loadTrace(const std::filesystem::path& file, std::stop_token stop = {},
                                              std::function<void(double)> progress = {});

// What a trace takes on a node depends on how many share its ranks. These hold for streams of any kind.

/// What the agents of a run on so many nodes are told.
WorkloadSettings settingsOn(const NamedWorkload& stream, std::size_t nodes);
DatasetShape datasetOn(const NamedWorkload& stream, std::size_t nodes);
Footprint footprintOn(const NamedWorkload& stream, std::size_t nodes);

/// For each trace workload, as "NAME: sentence": what is left out of it or changed, and reasons for doubt.
std::vector<std::string> traceWarnings(const Plan& plan);
/// For each too: its file, and what that holds.
std::vector<std::string> traceSummaries(const Plan& plan);

} // namespace fg
