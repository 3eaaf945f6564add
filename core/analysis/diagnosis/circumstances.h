#pragma once

#include "core/analysis/diagnosis/episodes.h"
#include "core/record/telemetry.h"

namespace fg {

/// One node's telemetry in an episode, and in the calm beside it. `during` has the changes of the whole run.
struct NodeEvidence {
    NodeGists during;
    NodeGists calm;
};

/// Another member of the run's mix, in the episode.
struct NeighbourLoad {
    std::string workload;
    Interval during;
};

/// One signal of one node.
struct SignalReading {
    const NodeEvidence* node = nullptr;
    const Gist* during = nullptr;
    std::optional<double> calm;

    [[nodiscard]] const std::string& host() const { return node->during.node.host; }
    [[nodiscard]] const std::string& subject() const { return during->signal.subject; }
    [[nodiscard]] bool onServer() const { return node->during.node.isServer; }
    /// "eth0 on gpu1".
    [[nodiscard]] std::string where() const;
    /// Another signal of the same subject.
    [[nodiscard]] std::optional<SignalReading> beside(std::string_view name) const;
};

/// All that is known of an episode.
struct Circumstances {
    const Run& run;
    const EpisodeSurvey& survey;
    const Episode& episode;
    /// The pool with all its operations. `calm` has no length where there was none.
    Interval during;
    Interval calm;
    /// In the order of the run's nodes. None where a slim copy cannot tell.
    std::vector<Interval> nodes;
    std::vector<NeighbourLoad> neighbours;
    std::vector<NodeEvidence> watched;
    Duration beat = 1s;
    /// The ticks to which the episode's bounds are known: more than one only in a slim copy.
    std::int64_t grain = 1;

    [[nodiscard]] RunTime from() const { return run.lead().timeline.startOf(episode.from); }
    [[nodiscard]] RunTime to() const;
    /// On the run's own nodes and, unless it read from local copies, on the servers.
    [[nodiscard]] std::vector<SignalReading> readings(std::string_view name) const;
    [[nodiscard]] bool concerns(const NodeEvidence& node) const;
    /// ", against 2.00 ms before". Empty without a value.
    [[nodiscard]] std::string against(std::optional<double> calmValue, Unit unit) const;
    /// Whether a reading that is at `level` explains the episode: it was clearly lower in the calm, or there is none.
    [[nodiscard]] bool reached(const SignalReading& reading, double level) const;
};

/// The beats that an episode fills, or for the calm only those that lie wholly inside [from, to). It has nothing where
/// the beats are too long to say anything of so short a time.
NodeGists gistsWithin(const NodeTracks& tracks, RunTime from, RunTime to, bool onlyWhole);

/// The time that these operations took, added up, and how many they were.
struct TimeSpent {
    double nanoseconds = 0;
    double count = 0;
    double bytes = 0;
    double longest = 0;

    [[nodiscard]] std::optional<double> mean() const
    {
        return count > 0 ? std::optional(nanoseconds / count) : std::nullopt;
    }
};

TimeSpent timeSpentOn(const Interval& interval, std::span<const std::string_view> operations);
TimeSpent timeOnData(const Interval& interval);
TimeSpent timeOnMetadata(const Interval& interval);
/// Of reads and writes.
double bytesPerSecondIn(const Interval& interval);

} // namespace fg
