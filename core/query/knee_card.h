#pragma once

#include "core/query/sweep_views.h"

namespace fg {

/// Where the curve's knee is, and the throughput, p99 and IOPS there. Without a knee, the same for its highest
/// throughput.
Card makeKneeCard(const Curve& curve, std::size_t place, const SweepView& view);

} // namespace fg
