#pragma once

#include "workloads/arrivals.h"
#include "workloads/catch_up.h"
#include "workloads/punctual_worker.h"
#include "workloads/workload.h"

namespace fg {

/// One worker's places for queries or turns: who gets one and when, and how long each has waited. A place is a lane.
///
/// At a rate, each is timed from when it was due, less the agent's own lateness. Without one, a place is taken again as
/// soon as it is free.
class Places {
public:
    /// The settings give `concurrency`, `rate` and what Arrivals needs.
    Places(const WorkloadSettings& settings, OpKind timed, std::uint64_t nodeSeed, std::uint64_t worker);

    /// First in each of the workload's turns.
    void advanceTo(RunTime now, std::span<const Completion> completed);
    /// A place for the next arrival, if that is due and one is free.
    std::optional<std::uint32_t> admit(Actions& actions);
    /// What the arrival waited for is there.
    void answer(std::uint32_t place, Actions& actions) const;
    /// `overslept` is the time for which the agent, and not the work, kept the place.
    void release(std::uint32_t place, Duration overslept = {});
    /// Last in each turn: sets the time to wake and the backlog.
    void publish(Actions& actions);

private:
    struct Taken {
        RunTime due{};
        /// When a worker that is never late would have begun.
        RunTime punctual{};
        RunTime begun{};
    };

    OpKind timed_;
    std::optional<Arrivals> arrivals_;
    PunctualWorker punctual_;
    CatchUp catchUp_;
    std::vector<Taken> taken_;
    std::vector<std::uint32_t> free_;
    RunTime now_ = RunTime::min();
    RunTime wakeAt_ = never;
    /// On the clock that lags after oversleeping: how far arrivals are admitted, and the one to wake for.
    RunTime admitsUntil_{};
    RunTime awaited_ = never;
    /// Until when the storage may have kept the worker from running.
    RunTime heldUntil_ = RunTime::min();
};

} // namespace fg
