#pragma once

#include "core/conduct/clocks.h"
#include "core/conduct/reporting.h"
#include "core/store/writer.h"

namespace fg {

/// Has a run's fault made and undone on time, and stores when it was. It does nothing in a run without one.
class FaultKeeper : Immovable {
public:
    /// The run has begun in the store, and its start is not yet fixed.
    FaultKeeper(Cluster& /*cluster*/, const NodeSet& /*nodes*/, StoreWriter& /*store*/, const Run& /*run*/,
                const NamedWorkload& /*workload*/)
    {
    }

    /// `zero` is the end of warm-up on our clock. A workbench that takes a run over calls `follow` in its place.
    void start(Duration /*zero*/) {}
    void follow(Duration /*zero*/) {}
    /// Several times a second.
    void review(Tracker& /*tracker*/) {}
    [[nodiscard]] bool hasFailure() const { return false; }
    /// After the last interval. Waits until the fault is undone.
    void conclude(NodeProblems& /*problems*/, Tracker& /*tracker*/) {}
};

} // namespace fg
