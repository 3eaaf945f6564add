#pragma once

#include "core/conduct/clocks.h"
#include "core/conduct/overtime.h"
#include "core/conduct/pulse.h"
#include "core/conduct/reporting.h"
#include "core/conduct/rounds.h"

namespace fg {

/// What agents add to the workload's duration, so that the load outlasts every round of settling.
Duration allowanceFor(const WorkloadSettings& settings, Duration interval);

/// Where a run stands that an earlier workbench started.
struct Underway {
    /// The end of warm-up, on our clock.
    Duration zero{};
    /// The end that nodes were given when the run had settled, or zero.
    RunTime orderlyEnd{};
    /// The length of its beats.
    Duration every{};
};

/// Stores one stream's intervals until each node has finished it. Its times are on the agents' axis, where zero is the
/// end of the plan's warm-up.
class Collector : Immovable {
public:
    /// The run has begun in the store, and is led by this stream. `nodes` are all the run's, and `own` the places
    /// of this stream's among them.
    Collector(Cluster& cluster, const NodeSet& nodes, std::vector<std::size_t> own, StoreWriter& store, const Run& run,
              const NamedWorkload& workload);

    /// `zero` is on our clock, and `notice` is how far ahead an order must lie to reach every node in time.
    void start(std::span<const ClockOffset> clocks, Duration zero, Duration notice);
    /// In place of start().
    void join(const Underway& underway, Duration notice);
    /// Takes zero to lie there on our clock, and no node to be overdue yet.
    void follow(Duration zero);
    /// Passes over what belongs to another stream.
    void take(const Cluster::Event& event);
    /// Gives up on nodes that have nothing for us long after they should. `heardUntil` is on our clock.
    void review(Duration heardUntil);
    /// Commits what has come.
    void flush();
    void report(Tracker& tracker) const;

    [[nodiscard]] bool isOver() const { return unfinished_ == 0; }
    [[nodiscard]] bool hasFailure() const;
    /// What the agents follow, as far as it is known.
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] bool outlastsDuration() const { return overtime_.has_value(); }
    /// Where the measured time begins, and how far any node has reported.
    [[nodiscard]] RunTime origin() const { return recorder_.origin(); }
    [[nodiscard]] RunTime reached() const;
    /// The nodes have been told to stop then.
    void expectStop(RunTime at) { stopAt_ = at; }
    /// Once it is over. Adds its nodes' problems, and says whether all ran to their own end.
    bool conclude(NodeProblems& problems);

private:
    /// Pings to a node that seems overdue. Their answers queue behind its intervals, so they tell an agent that has
    /// none for us from one whose intervals we have not yet read.
    struct Inquiry {
        /// On our clock, when the ping went that is not yet answered.
        std::optional<Duration> sent;
        Duration lastAnswer{};
        int answers = 0;
    };
    struct NodeState {
        std::int64_t nextTick = 0;
        /// How far its intervals reach.
        RunTime reached{};
        /// The end of the last interval in which something completed.
        RunTime lastMoved{};
        /// On our clock: when it last had an interval for us, or a reason to have none.
        Duration excused{};
        Inquiry inquiry;
        /// Its end came while others were still handing their rounds over.
        bool endedAhead = false;
        bool finished = false;
        /// It ran to its own end, and was not cut short.
        bool whole = false;
        bool hadErrors = false;
        std::string failure;
    };

    void takeInterval(std::size_t place, const Interval& interval, RunTime arrived);
    /// Why the interval cannot be the node's next; empty when it can.
    [[nodiscard]] std::string objectionTo(const NodeState& state, const Interval& interval, RunTime arrived) const;
    void takeEnd(std::size_t place);
    void settleEnd(std::size_t place);
    void settleEndsAhead();
    [[nodiscard]] bool isOverdue(const NodeState& state, Duration heardUntil) const;
    void inquire(std::size_t place, Duration heardUntil);
    void sendOrderlyEnd();
    void record(std::size_t place, Interval interval);
    void beginMeasuring(Rounds& rounds);
    void finish(std::size_t place);
    void recordTheRest();
    [[nodiscard]] std::string phase(RunTime time) const;
    [[nodiscard]] RunTime now() const { return monotonicNow() - zero_; }
    /// Of a node that was not stopped.
    [[nodiscard]] RunTime soonestEnd() const;
    /// Where a tick ends unless a stop or the end of overtime cuts it short.
    [[nodiscard]] RunTime endOf(std::int64_t tick) const;
    /// How far a node's clock may have moved from ours by then.
    [[nodiscard]] Duration driftAt(RunTime time) const;

    Cluster& cluster_;
    std::vector<std::size_t> own_;
    NodeSet nodes_;
    const Run& run_;
    /// What the agents follow. While the run settles, its duration includes the allowance.
    Timeline timeline_;
    std::uint64_t id_;
    std::vector<NodeState> states_;
    std::size_t unfinished_;
    Recorder recorder_;
    /// While the run settles.
    std::optional<Rounds> rounds_;
    std::optional<Overtime> overtime_;
    Pulse pulse_;
    /// Whether it is a final flush that outlasts the duration, and not a checkpoint.
    bool flushes_;
    bool toleratesErrors_;
    /// Whether an earlier workbench has fixed the end of a run that settles.
    bool endIsFixed_ = false;
    /// Our clock at run time zero.
    Duration zero_{};
    Duration notice_{};
    std::optional<RunTime> stopAt_;
};

} // namespace fg
