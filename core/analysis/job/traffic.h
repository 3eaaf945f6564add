#pragma once

#include "core/record/telemetry.h"

// What the probes saw of a user's job, node by node, on one grid of equal steps from the start of the watching.
namespace fg {

/// What a node's figures rest on, from the best to the worst.
enum class TrafficSource : std::uint8_t {
    /// The counters of the path's own device or mount.
    Path,
    /// Those of the drives beneath a file system that may compress, mirror or cache.
    Drives,
    /// What the node's links received less what they sent, and the other way round.
    Network,
    None,
};

/// "path", "drives", "network", "none".
std::string_view nameOf(TrafficSource source);

/// One value for each step. One that is not a number is a gap.
using StepValues = std::vector<double>;

/// Reading or writing, in rates per second.
struct DirectedTraffic {
    StepValues bytes;
    StepValues requests;
    /// The nanoseconds that those requests took, added up.
    StepValues waiting;
};

struct NodeTraffic {
    std::string host;
    TrafficSource source = TrafficSource::None;
    /// Equal for nodes that read the very same counters. Empty where that cannot be.
    std::string counters;
    DirectedTraffic read;
    DirectedTraffic write;
    /// The level of its page cache.
    StepValues cached;
    std::optional<double> gpus;
    /// The speed of the one link that carried as much as it read or wrote, if one did.
    std::optional<double> link;
    /// What its file system held as the watching began, and what tells that one from others.
    std::optional<double> used;
    std::string fileSystem;
};

struct JobTraffic {
    Duration step = 1s;
    std::size_t steps = 0;
    std::vector<NodeTraffic> nodes;
};

/// Gives a node's single beats in [from, to).
using BeatReader = std::function<NodeTracks(RunTime from, RunTime to)>;

/// Each of the grid's steps is a whole number of beats.
NodeTraffic trafficOf(const RunNode& node, const NodeProfile& profile, const JobTraffic& grid, Duration every,
                      const BeatReader& read);

/// Leaves out gaps.
double sumOf(std::span<const double> values);
/// The least value that, with all smaller ones, makes up this share of the weights. 0 without any weight.
double weightedQuantile(std::span<const double> values, std::span<const double> weights, double share);

} // namespace fg
