#pragma once

#include "core/decision/topics.h"

// What only a cluster can show. The Cluster page, `feedgauge compare` and the report all lay these out.
namespace fg {

/// Efficiency from node to slice, fairness, stragglers, and whether every node gets what it needs.
Topic scalingTopic(const Grounds& grounds);
/// Each workload beside another, against its runs alone.
Topic interferenceTopic(const Grounds& grounds);
Topic failureTopic(const Grounds& grounds);

} // namespace fg
