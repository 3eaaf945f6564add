#pragma once

#include "core/decision/topics.h"

// What only a cluster can show. The Cluster page, `feedgauge compare` and the report all lay these out.
namespace fg {

/// Totals, efficiency and fairness from the fewest nodes to the most.
Topic scalingTopic(const Grounds& grounds);
/// Which nodes get a row of their own.
enum class NodeDetail : std::uint8_t { Stragglers, All };
/// Stragglers, and whether every node gets what it needs.
Topic nodesTopic(const Grounds& grounds, NodeDetail detail);
/// Each workload beside another, against its runs alone.
Topic interferenceTopic(const Grounds& grounds);
Topic failureTopic(const Grounds& grounds);

} // namespace fg
