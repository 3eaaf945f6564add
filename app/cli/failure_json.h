#pragma once

#include "app/cli/json_parts.h"
#include "core/query/snapshot.h"

namespace fg {

/// A row of `scenarios` for each candidate in each test of failure.
Json failureJson(const Snapshot& snapshot);

} // namespace fg
