#pragma once

#include "core/terms/term.h"

namespace fg {

/// Bytes, seconds and bytes per second. What nobody gave is none.
struct NetworkInputs {
    std::optional<double> ranks;
    std::optional<double> ranksPerNode;
    std::optional<double> readVolume;
    std::optional<double> readWithin;
    std::optional<double> checkpointSize;
    std::optional<double> checkpointEvery;
    std::optional<double> checkpointWithin;
    std::optional<double> link;
    std::optional<double> uplink;
    double usablePercent = 100;

    /// A checkpoint must at least be done before the next.
    [[nodiscard]] std::optional<double> writeTime() const
    {
        return checkpointWithin ? checkpointWithin : checkpointEvery;
    }
};

/// From [network]. Ranks default to [cost]'s GPUs and [growth]'s GPUs per node, and uplinks to the adapters' speed.
NetworkInputs networkInputsOf(const Terms& terms);

/// In bytes per second. A figure is none if an input that it needs is.
struct NetworkNeed {
    std::optional<double> nodes;
    std::optional<double> read;
    /// While a checkpoint is written, and over the whole interval.
    std::optional<double> write;
    std::optional<double> meanWrite;
    /// The greater of the two directions, since a link carries both at once.
    std::optional<double> total;
    /// Of a node with a full set of ranks.
    std::optional<double> perNode;
    std::optional<double> adaptersPerNode;
    std::optional<double> uplinks;
    /// The keys of [network] that would make all of these known.
    std::vector<std::string> missing;
};

NetworkNeed networkNeedOf(const NetworkInputs& inputs);

} // namespace fg
