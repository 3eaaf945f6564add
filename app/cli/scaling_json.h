#pragma once

#include "app/cli/json_parts.h"
#include "core/decision/grounds.h"

namespace fg {

/// A row for each workload, candidate and number of nodes, and one for its nodes alone.
Json scalingJson(const Grounds& grounds);

} // namespace fg
