#pragma once

#include "app/cli/json_parts.h"
#include "core/query/snapshot.h"

namespace fg {

/// Replaces in a run's JSON all that only a measured run can say, and adds "import".
void sayImported(Json& run, const Result& result, const Snapshot& snapshot);

} // namespace fg
