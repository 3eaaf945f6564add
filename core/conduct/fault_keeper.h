#pragma once

#include "core/conduct/clocks.h"
#include "core/conduct/reporting.h"
#include "core/record/fault_facts.h"
#include "core/store/writer.h"

namespace fg {

/// Has a run's fault made and undone on time, and stores when it was. It does nothing in a run without one.
class FaultKeeper : Immovable {
public:
    /// The run has begun in the store, and its start is not yet fixed; or it is read from the store to be taken over.
    FaultKeeper(Cluster& cluster, const NodeSet& nodes, StoreWriter& store, const Run& run,
                const NamedWorkload& workload);

    /// `zero` is the end of warm-up on our clock. A workbench that takes a run over calls `follow` in its place.
    void start(Duration zero);
    void follow(Duration zero);
    /// Several times a second.
    void review(Tracker& tracker);
    [[nodiscard]] bool hasFailure() const { return !news_.problem.empty(); }
    /// After the last interval. Waits until the fault is undone. If it cannot be, its host is given up, so that no
    /// later run measures broken storage.
    void conclude(NodeProblems& problems, Tracker& tracker);

private:
    [[nodiscard]] RunTime now() const { return monotonicNow() - zero_; }
    void takeNews();
    void callOff();
    void awaitEnd(Tracker& tracker);
    void show(Tracker& tracker, const std::string& phase) const;

    Cluster& cluster_;
    StoreWriter& store_;
    const Run& run_;
    /// Null without one.
    const PlannedFault* planned_;
    StoredFault stored_;
    /// None when an operator makes it.
    std::optional<std::size_t> host_;
    /// Whether the host is no node of the run, and so is not stopped with them.
    bool outside_ = false;
    std::optional<ClockOffset> clock_;
    Duration zero_{};
    wire::FaultNews news_;
    bool calledOff_ = false;
};

} // namespace fg
