#pragma once

#include "core/conduct/cluster.h"
#include "core/conduct/describe.h"
#include "core/conduct/reporting.h"
#include "core/store/writer.h"

namespace fg {

/// Prepares the nodes, starts them together and stores what they measure. A run that fails before its start is not
/// stored. Its scratch is removed however it ends. The outcome has no label. Throws Cancelled for a stop before the
/// start. It fails if a node has another file system at the path than when it was `checked`.
RunOutcome conductRun(Cluster& cluster, const PlannedRun& planned, std::span<const Finding> checked, StoreWriter& store,
                      Tracker& tracker);

} // namespace fg
