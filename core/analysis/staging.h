#pragma once

#include "core/analysis/standing.h"

namespace fg {

/// What it costs and gains one candidate to copy the dataset to the nodes' local disks first.
struct Staging {
    enum class Payoff : std::uint8_t { Unknown, Never, After };

    /// The slowest node's, as a mean over the repeats.
    Duration time{};
    /// One pass of the whole job over its data: from the copy, and from the candidate.
    std::optional<Duration> stagedEpoch;
    std::optional<Duration> unstagedEpoch;
    Payoff payoff = Payoff::Unknown;
    /// With After: how many epochs save as much time as staging took.
    double epochs = 0;
    /// Whether the repeats show that stall is lower with it.
    bool gainIsClear = false;
};

/// Whether `unstaged` is what `staged` would have been without staging: on the same candidate, path and nodes.
bool differsOnlyInStaging(const Run& staged, const Run& unstaged);

/// None unless the runs of `staged` have a staging time. `unstaged` may be null.
std::optional<Staging> stagingOf(const Standing& staged, const Standing* unstaged);

} // namespace fg
