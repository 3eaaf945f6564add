#pragma once

#include "agents/load/crew.h"
#include "core/record/run.h"

namespace fg {

/// What this node's workers can do at most with such requests: the same engine, flat out, with nothing behind it.
Facts measureCeiling(const WorkloadSettings& settings, CrewOrders orders);

} // namespace fg
