#pragma once

#include "core/analysis/decision/requirement_scope.h"
#include "core/analysis/spread.h"

namespace fg {

/// One candidate in one workload on one number of nodes.
struct Rung {
    const MatchedSet* set = nullptr;
    const Standing* standing = nullptr;
    std::size_t nodes = 0;
    /// Of all nodes together, pooled over the repeats.
    double total = 0;
    /// The rate per node in percent of that on the first rung, which has none.
    std::optional<Estimate> efficiency;
    std::optional<NodeNeed> need;
    NodeSpread spread;

    [[nodiscard]] double perNode() const { return total / static_cast<double>(nodes); }
};

/// In percent. A loss of less is within what repeats usually differ by.
inline constexpr double keepsUpFrom = 90;

/// One candidate in one workload, from its fewest nodes to its most.
struct Ladder {
    std::string workload;
    std::string candidate;
    Metric rate;
    Metric tail;
    /// Empty when every node ran alone and that is all.
    std::vector<Rung> rungs;
    /// Without nodes unless each ran alone.
    NodeSpread alone;
    std::optional<NodeNeed> needAlone;
    bool simulated = false;

    /// The first rung on which a node gets less than `keepsUpFrom`, or null.
    [[nodiscard]] const Rung* bend() const;
};

/// What is read of the runs in no matched set.
using ResultOf = std::function<Result(const Run&)>;

struct LadderSources {
    std::span<const Run> runs;
    std::span<const MatchedSet> sets;
    std::span<const std::string> candidates;
    /// One on every node's rate says what a node needs, before the workload's own settings do.
    std::span<const Requirement> requirements;
    const StandingsOf& standingsOf;
    ResultOf resultOf;
};

/// By workload, with the settings that it last had, and then by candidate. Sweeps, searches and scenarios have none.
/// They point into the sets and their standings.
std::vector<Ladder> findLadders(const LadderSources& sources);

} // namespace fg
