#pragma once

#include "core/measure/immovable.h"
#include "core/record/telemetry.h"

#include <memory>

namespace fg {

class StoreReader;
class StoreWriter;

/// Stores the telemetry of the run that has begun, in that writer's transactions: it is durable after its flush().
/// Nodes are given by their place in `nodes`. Values keep four significant digits.
class TelemetryWriter : Immovable {
public:
    /// Drops any telemetry that the run had.
    TelemetryWriter(StoreWriter& store, std::span<const WatchedNode> nodes, Duration every);
    ~TelemetryWriter();

    /// Adds to what the node has said, replacing entries of the same names.
    void describe(std::size_t node, const NodeProfile& profile);
    /// A node's beats come in order; some may be left out.
    void add(std::size_t node, const Beat& beat);
    /// The measured time begins there on the axis of the beats, which is later than zero after rounds of settling.
    void setOrigin(RunTime origin);
    /// Before the run ends: works out the gists, over the measured time of this length.
    void finish(Duration measured);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A run's telemetry. Times are on the axis of its stored ticks, and nodes are given by their place in nodes().
class TelemetryReader {
public:
    TelemetryReader(const StoreReader& store, RunId run);

    /// The run's own nodes first, in their order, and then the servers. None for a run without telemetry.
    [[nodiscard]] std::vector<WatchedNode> nodes() const;
    /// The length of a beat.
    [[nodiscard]] Duration every() const;
    [[nodiscard]] NodeProfile profile(std::size_t node) const;
    /// Every signal of any node that has a value or a change, sorted.
    [[nodiscard]] std::vector<Signal> allSignals() const;
    /// Null for a run without telemetry. Until it has finished, there are only changes.
    [[nodiscard]] std::shared_ptr<const RunGists> gists() const;
    /// The beats that overlap [from, to), from the node's first to its last at most. Where those are more than
    /// `mostValues`, each value is the mean of several. A slim copy has none.
    [[nodiscard]] NodeTracks tracks(std::size_t node, RunTime from, RunTime to, std::size_t mostValues = 2000) const;
    /// The end of the node's latest beat.
    [[nodiscard]] std::optional<RunTime> reached(std::size_t node) const;

private:
    const StoreReader& store_;
    RunId run_;
};

} // namespace fg
