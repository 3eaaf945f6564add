#pragma once

#include "agents/data/dataset.h"
#include "agents/loaded/bucket/space.h"
#include "agents/session/task.h"

namespace fg {

/// Finds out whether every node sees the others' objects under its own path, and their datasets if it has its `own`.
/// If so, it gives all nodes in their order. It returns when all have called it, and they all get the same verdict.
std::optional<std::vector<wire::Peer>> meetInSpaces(BucketSpace& space, const Dataset* own, Task& task);

} // namespace fg
