#pragma once

#include "app/cli/json_parts.h"

namespace fg {

struct Snapshot;

/// A row for each interference scenario, scale and candidate that has complete runs of both halves.
Json interferenceJson(const Snapshot& snapshot);

} // namespace fg
