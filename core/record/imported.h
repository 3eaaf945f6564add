#pragma once

#include "core/record/reported.h"
#include "core/record/run.h"

// What another tool reported of a run is kept among the facts of its first node, so that merges, slim copies and
// digests treat it like any other.
namespace fg {

inline constexpr std::string_view importedSource = "imported";

/// Whether it is another tool's result. A profiler's trace is none.
bool isImported(const Run& run);

/// A job or a host with figures of its own.
struct ImportedPart {
    std::string name;
    /// Empty when it is not known.
    std::string host;
    ReportedFigures figures;

    bool operator==(const ImportedPart&) const = default;
};

struct ImportRecord {
    struct File {
        /// From the folder that was named, or else without any.
        std::string name;
        /// By which the evaluation keeps it.
        std::string sha256;

        bool operator==(const File&) const = default;
    };

    /// "fio 3.33".
    std::string tool;
    /// Equal for the same result, however its file was saved or named.
    std::string identity;
    std::vector<File> files;

    /// Whether the source gives all settings and the number of nodes. Only then does the fingerprint mean anything.
    bool canMatch = false;
    bool settingsAreComplete = false;
    /// Options that shaped the load, and that we have no setting for.
    std::vector<std::string> otherOptions;
    /// The run has so many nodes, or else one that stands for all.
    std::optional<std::size_t> nodeCount;
    /// Whether the nodes' names are the source's.
    bool namesHosts = false;
    /// Whether its ticks are its course over time. Otherwise it has one that holds its histograms, or none.
    bool hasCourse = false;

    std::optional<double> seconds;
    std::optional<std::size_t> gpus;
    /// The most requests that all nodes together could have in flight, and the mean size of one.
    std::optional<double> depth;
    std::optional<double> requestBytes;
    ReportedFigures figures;

    /// Label and text.
    std::vector<std::pair<std::string, std::string>> details;
    /// Sentences.
    std::vector<std::string> doubts;

    bool operator==(const ImportRecord&) const = default;
};

Facts factsOf(const ImportRecord& record, std::span<const ImportedPart> parts);
ImportRecord importOf(const Run& run);
std::vector<ImportedPart> importedPartsOf(const Run& run);

/// What the source says of the whole run, without any samples.
Interval reportedTotals(const Run& run);
/// For each of the run's nodes, its parts together. Nothing is known of a node without parts.
std::vector<Interval> reportedByNode(const Run& run);

/// For any run. None when the source of an imported one does not say.
std::optional<std::size_t> knownNodeCount(const Run& run);
/// Whether it was imported, and has no course over time.
bool hasOnlyTotals(const Run& run);

} // namespace fg
