#pragma once

#include "core/conduct/cluster.h"

namespace fg {

struct ClockOffset {
    /// The node's monotonic clock minus ours.
    Duration offset{};
    /// Of the ping that gave the offset, which is therefore right to within half of this.
    Duration roundTrip = Duration::max();
};

/// From the quickest of several pings to each node. A node that does not answer is given up. Throws Cancelled.
std::vector<ClockOffset> measureClocks(Cluster& cluster, const NodeSet& nodes);
/// The same for nodes that nothing may wait long for. One that does not answer soon has no reading, and is kept.
std::vector<ClockOffset> glanceAtClocks(Cluster& cluster, const NodeSet& nodes);

} // namespace fg
