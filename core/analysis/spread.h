#pragma once

#include "core/analysis/metric.h"
#include "core/analysis/result.h"

namespace fg {

/// One node in one workload on one candidate, over the repeats.
struct NodeShare {
    /// What tells it from the other nodes.
    enum class Lag : std::uint8_t { None, Rate, Tail, HoldsOthers };
    /// Whether it gets what it needs. One that only waits for another node of its job is not short itself.
    enum class Supply : std::uint8_t { Unknown, Met, Short, Waits };

    std::string host;
    std::string rack;
    double rate = 0;
    std::optional<double> tail;
    /// The percentage of the time in which the job's other nodes waited for it.
    double holdsOthers = 0;
    Lag lag = Lag::None;
    Supply supply = Supply::Unknown;
};

/// The rate that each node must get.
struct NodeNeed {
    enum class Source : std::uint8_t { Requirement, Gpus, Pace };

    double rate = 0;
    Source source = Source::Requirement;
};

/// How evenly a candidate serves its nodes.
struct NodeSpread {
    /// The slowest first.
    std::vector<NodeShare> nodes;
    /// The median node's. Of two in the middle it is the better, so that a slow half stands out too.
    double typicalRate = 0;
    std::optional<double> typicalTail;
    /// Jain's index of the rates: 1 when all are equal, and 1/n when one node gets everything.
    std::optional<double> fairness;

    [[nodiscard]] std::vector<const NodeShare*> stragglers() const;
    [[nodiscard]] std::vector<const NodeShare*> with(NodeShare::Supply supply) const;
    /// Null for a host that took no part.
    [[nodiscard]] const NodeShare* find(std::string_view host) const;
};

/// A straggler gets under this share of the typical rate, or has over this multiple of the typical tail.
inline constexpr double stragglerRate = 0.8;
inline constexpr double stragglerTail = 2;
/// A node gets what it needs from this share of it on.
inline constexpr double enoughOfNeed = 0.98;

/// None unless there are two or more, and some are above zero.
std::optional<double> jainIndex(std::span<const double> values);

/// What the workload's own settings ask of each node, in the unit of the run's emphasised rate. None for flat out.
std::optional<NodeNeed> needOf(const Run& run);

/// From complete runs of one workload: its repeats on all nodes, or its runs on each node alone.
NodeSpread spreadOf(std::span<const Result> results, const Metric& rate, const Metric& tail,
                    const std::optional<NodeNeed>& need = {});

} // namespace fg
