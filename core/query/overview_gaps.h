#pragma once

#include "core/query/overview.h"
#include "core/query/snapshot.h"

namespace fg {

/// `snapshot` is null when there is no evaluation yet.
Shortfall shortfallOf(const std::string& candidate, const Snapshot* snapshot, std::span<const Choice> choices,
                      std::span<const QueuedRun> planned);

} // namespace fg
