#pragma once

#include "app/cli/json_parts.h"
#include "core/record/run.h"

namespace fg {

/// Puts right the JSON of a run or a node, which has every series under "ops": those of the endpoints move to "bucket",
/// beside the requests. That is null unless the run was in one.
void sayBucket(Json& json, const Run& run, const Interval& interval);

} // namespace fg
