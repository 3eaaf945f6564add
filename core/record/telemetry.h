#pragma once

#include "core/record/run.h"

namespace fg {

/// One thing that a probe measures over time. Its values are levels, or rates per second: never totals.
struct Signal {
    /// "net.rx_bytes". core/record/signals/ has those that this version knows.
    std::string name;
    /// What it is of: "eth0", "nvme0n1", "READ". Empty for the node as a whole.
    std::string subject;

    auto operator<=>(const Signal&) const = default;
};

/// Something that a probe found in another state than before, such as a path that was lost.
struct StateChange {
    RunTime at{};
    Signal signal;
    /// Empty where the subject was not there.
    std::string from;
    std::string to;

    bool operator==(const StateChange&) const = default;
};

/// What one node's probes saw in one beat. A signal that it lacks has a gap there.
struct Beat {
    /// Beat 0 starts at the end of the plan's warm-up.
    std::int64_t number = 0;
    /// The first and the last beat of a run can be short.
    Duration length{};
    /// Sorted, and finite.
    std::vector<std::pair<Signal, double>> values;
    std::vector<StateChange> changes;

    bool operator==(const Beat&) const = default;
};

/// What a node says of itself when it is watched.
struct NodeProfile {
    Facts facts;
    /// By probe, or by "PROBE.PART": the reason, and the next step if there is one.
    Facts notCollected;

    bool operator==(const NodeProfile&) const = default;
};

/// A node that was watched during a run.
struct WatchedNode {
    std::string host;
    /// It ran no workload of the run: it serves the candidate, or only read an endpoint.
    bool isServer = false;

    bool operator==(const WatchedNode&) const = default;
};

/// A signal over the measured time, which leaves out warm-up.
struct Gist {
    Signal signal;
    /// Weighted by time. For a rate, the mean times `covered` is the amount.
    double mean = 0;
    double least = 0;
    double most = 0;
    double first = 0;
    double last = 0;
    /// The time in which it had no gap.
    Duration covered{};
};

/// One node's telemetry of one run, in brief.
struct NodeGists {
    WatchedNode node;
    /// Sorted by signal.
    std::vector<Gist> gists;
    /// In order of time, warm-up included.
    std::vector<StateChange> changes;

    /// Those of every subject.
    [[nodiscard]] std::span<const Gist> named(std::string_view name) const;
    [[nodiscard]] const Gist* find(std::string_view name, std::string_view subject = {}) const;
};

struct RunGists {
    std::vector<NodeGists> nodes;

    [[nodiscard]] const NodeGists* of(std::string_view host) const;
};

/// A signal's values, beat by beat. One that is not a number is a gap.
struct Track {
    Signal signal;
    std::vector<double> values;
};

/// One node's telemetry over a stretch of a run. Value `i` of each track starts at `start + i * step`, on the axis of
/// the run's stored ticks.
struct NodeTracks {
    WatchedNode node;
    RunTime start{};
    Duration step{};
    /// Sorted by signal, and all of one length.
    std::vector<Track> tracks;

    [[nodiscard]] std::span<const Track> named(std::string_view name) const;
    [[nodiscard]] const Track* find(std::string_view name, std::string_view subject = {}) const;
};

/// Past these, what a node sends is dropped, and noted as not collected.
inline constexpr std::size_t mostSignalsOfANode = 1024;
inline constexpr std::size_t mostChangesOfANode = 1000;

} // namespace fg
