#pragma once

#include "core/analysis/metric.h"
#include "core/record/job_facts.h"

namespace fg {

/// Ranks the nodes of one run by a metric, of which `value` is this node's. The greatest is the worst.
inline double badnessOf(const Metric& metric, double value, const Interval& node)
{
    // All nodes of one job stall alike, and the worst is the one that they waited for.
    if (const auto held = node.counters.find(heldOthersCounter);
        metric.unit() == Unit::Percent && held != node.counters.end()) {
        return static_cast<double>(held->second);
    }
    return metric.lowerIsBetter() ? value : -value;
}

} // namespace fg
