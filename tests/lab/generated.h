#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fg::lab {

/// In one tick of a candidate's first repeat, at every scale, all its nodes have a p99 of over a second.
struct Spike {
    std::size_t candidate = 0;
    std::int64_t tick = 0;
};

/// What to make up. Ticks last a second, and a node does about 20,000 reads in each. The first candidate is the
/// quickest; the second's tail blows up in checkpoints; every candidate but the first slows down with scale.
struct Shape {
    std::size_t candidates = 3;
    /// At the largest scale. They are named gpu01, gpu02, ...
    std::size_t nodes = 4;
    std::int64_t ticks = 60;
    int repeats = 1;
    /// Of the first candidates. The others are "Array A", "Array B", ... by their place.
    std::vector<std::string> names;
    /// Per node, of the workload "training". With 0 the workload is "reads", of kind `block`.
    std::size_t gpus = 8;
    /// How many nodes the smaller scales have: "node" for 1, and "rack" for another number.
    std::vector<std::size_t> smallerScales;
    std::int64_t warmupTicks = 3;
    /// The first begins after half of this, and each lasts 3 to 7 ticks. 0 for none.
    std::int64_t checkpointEvery = 60;
    /// The index of the node that is three times as slow on the last candidate, where there is such a node.
    std::optional<std::size_t> slowNode = 2;
    std::optional<Spike> spike;
    /// Each node and each of `servers` then has a profile and about 60 signals, which follow the load.
    bool telemetry = false;
    /// Of each candidate: "oss1-1", "oss1-2", ... for the first.
    std::size_t servers = 1;
    std::string title = "Generated (simulated)";
    /// The same seed gives the same figures. Runs get new UUIDs all the same.
    std::uint64_t seed = 1;
};

/// The two shapes that the benchmark opens: 256 nodes for 20 minutes, and 8 for 24 hours.
Shape wideShape();
Shape longShape();

/// Writes made-up runs, labelled simulated, through the real writer. It adds to a file that is there.
void generateEvaluation(const std::filesystem::path& file, const Shape& shape);

} // namespace fg::lab
