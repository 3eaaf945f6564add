#pragma once

#include "core/query/evidence.h"
#include "core/record/telemetry.h"

// One run's telemetry, for Evidence and the terminal. As in evidence.h, each function opens the evaluation itself.
namespace fg {

/// A signal on one node; or a probe that gave none, and why.
struct SignalChoice {
    std::string host;
    Signal signal;
    std::string absence;
    /// Without either of those: a second figure of the workload, such as "write.throughput".
    std::string metric;

    bool operator==(const SignalChoice&) const = default;
};

struct SignalTable {
    CaptionedCells table;
    /// One for each row.
    std::vector<SignalChoice> rows;
    std::vector<WatchedNode> nodes;
};

/// By probe, and then what was not collected. With a host, its figures in the window, or else in the whole run.
/// Without one, those of all nodes in the whole run; each row then leads to the node with the highest peak.
SignalTable readSignalTable(const std::filesystem::path& evaluation, RunKey run, const std::optional<std::string>& host,
                            std::optional<Band> window = {});

struct SignalFigure {
    std::string title;
    Unit unit = Unit::Number;
    std::vector<Series> series;
    /// Why it is empty, if it is.
    std::string absence;
    /// When a path or a link of the node changed, and how.
    std::vector<std::pair<double, std::string>> changes;
};

struct SignalFigures {
    SignalFigure workload;
    SignalFigure signal;
};

/// The focus' metric and the signal, over its window. A signal without a subject stands for the busiest of its name.
SignalFigures readSignalFigures(const std::filesystem::path& evaluation, const RunFocus& focus,
                                const SignalChoice& choice, std::optional<RunKey> beside = {});

/// "Received, eth0".
std::string labelOf(const Signal& signal);

} // namespace fg
