#pragma once

#include "core/conduct/collector.h"
#include "core/conduct/watcher.h"

namespace fg {

/// Starts every stream of a run on all its prepared nodes together, and collects until each has finished. When the
/// user stops or anything fails, it ends all at one instant, so that the last tick can still be pooled. The run has
/// begun in the store. The outcome has no label.
RunOutcome measure(Cluster& cluster, const NodeSet& nodes, std::span<const ClockOffset> clocks, StoreWriter& store,
                   const Run& run, const NamedWorkload& workload, Watcher& watcher, Tracker& tracker);
/// The same for a run that an earlier workbench started, and that its agents now report again from its beginning.
RunOutcome goOnMeasuring(Cluster& cluster, const NodeSet& nodes, const Underway& underway, StoreWriter& store,
                         const Run& run, const NamedWorkload& workload, Watcher& watcher, Tracker& tracker);

} // namespace fg
