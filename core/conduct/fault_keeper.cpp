#include "core/conduct/fault_keeper.h"

#include "core/conduct/fault_cue.h"
#include "core/conduct/fault_order.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// A little more than an agent gives a stop command; and after the user's stop, no more than they would wait.
constexpr Duration longestUndo = 5min + 30s;
constexpr Duration longestUndoAfterStop = 15s;

StoredFault asStored(const PlannedFault& fault)
{
    StoredFault stored{.at = fault.at, .lasts = fault.lasts, .recoverWithin = fault.recoverWithin};
    if (fault.by != PlannedFault::By::Operator) {
        stored.by = fault.by == PlannedFault::By::Commands ? StoredFault::By::Commands : StoredFault::By::Interface;
    }
    return stored;
}

std::string alarmFor(const PlannedFault& fault)
{
    return fmt::format(
        "THE FAULT MAY STILL BE IN FORCE, so no more runs are made. Check it, and undo it by hand on this "
        "node: {}",
        fault.by == PlannedFault::By::Commands
            ? "run the scenario's stop command, or do what it should have done."
            : fmt::format("run `ip link set dev {} up`, and check its routes.", fault.interface));
}

} // namespace

FaultKeeper::FaultKeeper(Cluster& cluster, const NodeSet& nodes, StoreWriter& store, const Run& run,
                         const NamedWorkload& workload)
    : cluster_(cluster),
      store_(store),
      run_(run),
      planned_(workload.scenario && workload.scenario->fault ? &*workload.scenario->fault : nullptr),
      // A later workbench can work it out again, and no other node can guess it.
      news_{.id = hash64(run.uuid) | 1U}
{
    if (planned_ == nullptr) {
        return;
    }
    const std::optional<StoredFault> earlier = faultOf(run);
    stored_ = earlier.value_or(asStored(*planned_));
    store_.setFacts(0, factsOf(stored_));
    store_.flush();
    if (planned_->by == PlannedFault::By::Operator) {
        return;
    }
    host_ = planned_->host.value_or(nodes.front());
    outside_ = !placeIn(nodes, *host_);
    if (placeIn(cluster_.absent(), *host_)) {
        news_ = {.over = true, .problem = std::string(absentHostProblem)};
    } else if (!earlier) {
        try {
            clock_ = measureClocks(cluster_, {*host_}).front();
        } catch (const Cancelled&) {
            // The run has begun, and must still be ended.
            news_.over = true;
        }
    }
}

void FaultKeeper::start(Duration zero)
{
    zero_ = zero;
    if (host_ && clock_) {
        wire::Inject order = orderFor(*planned_, news_.id);
        order.zero = zero + clock_->offset;
        order.candidate = run_.candidate;
        cluster_.send(*host_, order);
    }
}

void FaultKeeper::follow(Duration zero)
{
    zero_ = zero;
    if (host_ && stored_.ended) {
        news_.over = true;
    } else if (host_ && !news_.over) {
        news_.made = stored_.began.has_value();
        cluster_.send(*host_, wire::Inject{.id = news_.id});
    }
}

void FaultKeeper::takeNews()
{
    for (wire::FaultNews& news : cluster_.takeFaultNews()) {
        if (news.id != news_.id || news_.over) {
            continue;
        }
        const RunTime latest = std::max(now() + 1s, stored_.at);
        if (news.made) {
            stored_.began = std::clamp(news.from, stored_.at, latest);
        }
        if (news.made && news.undone && news.over && news.problem.empty()) {
            stored_.ended = std::clamp(news.until, stored_.from(), latest);
        }
        news.made = news.made || news_.made;
        news_ = std::move(news);
        store_.setFacts(0, factsOf(stored_));
    }
    if (const std::string* loss = cluster_.lossOf(*host_); loss != nullptr && !news_.over) {
        news_.over = true;
        news_.made = news_.made || now() >= stored_.at;
        news_.problem = fmt::format("it was lost before it said that the fault was over, which it undoes by itself if "
                                    "it can.{}",
                                    outside_ ? " The cause: " + *loss : "");
    }
}

void FaultKeeper::callOff()
{
    if (!news_.over && !std::exchange(calledOff_, true)) {
        cluster_.send(*host_, wire::Stop{});
    }
}

void FaultKeeper::review(Tracker& tracker)
{
    if (planned_ == nullptr) {
        return;
    }
    if (host_) {
        takeNews();
        if (outside_ && cluster_.stopRequested()) {
            callOff();
        }
    }
    const bool dropped = cluster_.stopRequested() || hasFailure();
    tracker.setCue(dropped ? std::nullopt : std::optional(cueAt(now(), stored_)));
}

void FaultKeeper::show(Tracker& tracker, const std::string& phase) const
{
    tracker.running(run_.id, run_.lead().timeline.warmup + now(), phase, Pulse(run_));
}

void FaultKeeper::awaitEnd(Tracker& tracker)
{
    takeNews();
    callOff();
    Duration deadline = monotonicNow() + longestUndo;
    for (Pace pace; !news_.over && monotonicNow() < deadline;) {
        std::ignore = cluster_.listen({});
        takeNews();
        if (cluster_.stopRequested()) {
            deadline = std::min(deadline, monotonicNow() + longestUndoAfterStop);
        }
        if (news_.made && !news_.over && pace.isDue()) {
            show(tracker, "Undoing the fault");
        }
    }
    if (!news_.over) {
        news_.made = news_.made || now() >= stored_.at;
        news_.problem = "it has not yet said that the fault is undone, and goes on trying.";
    }
}

void FaultKeeper::conclude(NodeProblems& problems, Tracker& tracker)
{
    if (planned_ == nullptr) {
        return;
    }
    if (const std::optional<Cue> cue = host_ ? std::nullopt : cueOnEarlyEnd(now(), stored_)) {
        tracker.setCue(cue);
        show(tracker, "Ending");
    }
    tracker.setCue(std::nullopt);
    if (!host_) {
        return;
    }
    awaitEnd(tracker);
    const Timeline& timeline = run_.lead().timeline;
    if (!news_.made && !stored_.began && !hasFailure() && !cluster_.stopRequested() && now() >= timeline.duration) {
        news_.problem = "the fault was never made. Check what stopped it on this node, then run again.";
    }
    const std::string& host = cluster_.plan().nodes[*host_].host;
    problems.add(host, news_.problem);
    if (news_.made && !news_.undone) {
        problems.add(host, alarmFor(*planned_));
        cluster_.giveUp(*host_, "it was let go, since its fault may still be in force.");
    }
}

} // namespace fg
