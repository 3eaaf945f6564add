#include "core/conduct/measuring.h"

#include "core/conduct/fault_keeper.h"
#include "core/record/mixes.h"

#include <algorithm>
#include <list>

namespace fg {
namespace {

/// While a run's end is open, its nodes are told this often to watch for twice as long. So one that has lost its
/// workbench stops before it has filled its spool with idle beats.
constexpr Duration watchRenewal = 5min;

/// All streams of one run, its fault and its telemetry.
class Measuring : Immovable {
public:
    Measuring(Cluster& cluster, const NodeSet& nodes, StoreWriter& store, const Run& run, const NamedWorkload& workload,
              Watcher& watcher)
        : cluster_(cluster),
          nodes_(nodes),
          store_(store),
          run_(run),
          watcher_(watcher),
          streams_(splitMixes({run})),
          fault_(cluster, nodes, store, run, workload)
    {
        for (const Run& stream : streams_) {
            collectors_.emplace_back(cluster, nodes, nodesOfStream(run, stream.leadStream), store, stream, workload);
        }
    }

    void start(std::span<const ClockOffset> clocks, Duration warmup)
    {
        beginWatching(cluster_.plan().probing.every);
        notice_ = noticeFor(std::ranges::max(clocks, {}, &ClockOffset::roundTrip).roundTrip);
        zero_ = monotonicNow() + notice_ + warmup;
        for (Collector& collector : collectors_) {
            collector.start(clocks, zero_, notice_);
        }
        watcher_.start(clocks, zero_, watchedUntil());
        fault_.start(zero_);
    }

    void join(const Underway& underway)
    {
        // No round trip was timed, so a poor one is assumed.
        notice_ = noticeFor(400ms);
        zero_ = underway.zero;
        beginWatching(underway.every);
        watcher_.join(zero_);
        for (Collector& collector : collectors_) {
            collector.join(underway, notice_);
        }
        fault_.follow(zero_);
    }

    RunOutcome collect(Tracker& tracker)
    {
        bool stopping = false;
        for (Pace pace, showing; !std::ranges::all_of(collectors_, &Collector::isOver);) {
            const bool mayHaveFailed = listen(pace);
            if (!stopping && mayHaveFailed &&
                (cluster_.stopRequested() || fault_.hasFailure() ||
                 std::ranges::any_of(collectors_, &Collector::hasFailure))) {
                stopAll();
                stopping = true;
            }
            if (showing.isDue()) {
                fault_.review(tracker);
                watcher_.setOrigin(collectors_.front().origin());
                watcher_.endAt(watchedUntil());
                std::ranges::for_each(collectors_, &Collector::flush);
                const auto going = std::ranges::find(collectors_, false, &Collector::isOver);
                (going == collectors_.end() ? collectors_.front() : *going).report(tracker);
            }
        }
        return conclude(tracker);
    }

private:
    [[nodiscard]] Duration noticeFor(Duration roundTrip) const
    {
        return 150ms + (2 * roundTrip) + (200us * static_cast<std::int64_t>(nodes_.size() * streams_.size()));
    }

    void beginWatching(Duration every)
    {
        RunTime from{};
        for (const Collector& collector : collectors_) {
            from = std::min(from, -collector.timeline().warmup);
        }
        watcher_.begin(store_, run_, from, every);
        watcher_.setOrigin(collectors_.front().origin());
    }

    [[nodiscard]] RunTime watchedUntil() const
    {
        RunTime until{};
        for (const Collector& collector : collectors_) {
            const RunTime end = collector.timeline().duration;
            const RunTime renewed = ((std::max(end, monotonicNow() - zero_) / watchRenewal) + 2) * watchRenewal;
            until = std::max(until, collector.outlastsDuration() ? renewed : end);
        }
        return std::min(until, stopAt_);
    }

    void stopAll()
    {
        const RunTime at = monotonicNow() + notice_ - zero_;
        stopAt_ = at;
        for (const std::size_t node : nodes_) {
            cluster_.send(node, wire::Stop{at});
        }
        for (Collector& collector : collectors_) {
            collector.expectStop(at);
        }
        watcher_.endAt(watchedUntil());
    }

    /// Takes the next report, if one comes soon. False when that was just another interval or beat, which fails
    /// nothing.
    bool listen(Pace& pace)
    {
        const std::optional<Cluster::Event> event = cluster_.listen(watcher_.nodes());
        allowForSleep();
        if (event) {
            watcher_.take(*event);
        }
        // By what has been read, not by the clock: if our own disk held us up, the nodes are not late.
        const Duration heardUntil = event ? event->arrived : monotonicNow();
        const bool due = pace.isDue();
        for (Collector& collector : collectors_) {
            if (event) {
                collector.take(*event);
            }
            if (due || !event) {
                collector.review(heardUntil);
            }
        }
        return due || !event ||
               !(std::holds_alternative<Interval>(event->report) ||
                 std::holds_alternative<wire::Sampled>(event->report));
    }

    void allowForSleep()
    {
        if (const Duration slept = sleep_.take(); slept > 0ns) {
            zero_ -= slept;
            for (Collector& collector : collectors_) {
                collector.follow(zero_);
            }
            fault_.follow(zero_);
            watcher_.follow(zero_);
        }
    }

    RunOutcome conclude(Tracker& tracker)
    {
        watcher_.setOrigin(collectors_.front().origin());
        watcher_.conclude(std::ranges::max_element(collectors_, {}, &Collector::reached)->reached());
        NodeProblems problems;
        fault_.conclude(problems, tracker);
        bool whole = true;
        for (Collector& collector : collectors_) {
            whole = collector.conclude(problems) && whole;
        }
        if (!problems.empty()) {
            return {.state = RunState::Failed, .error = problems.text()};
        }
        return {.state = whole ? RunState::Complete : RunState::Cancelled};
    }

    Cluster& cluster_;
    const NodeSet& nodes_;
    StoreWriter& store_;
    const Run& run_;
    Watcher& watcher_;
    std::vector<Run> streams_;
    std::list<Collector> collectors_;
    FaultKeeper fault_;
    SleepWatch sleep_;
    /// Our clock at the end of warm-up.
    Duration zero_{};
    /// How far ahead an order must lie to reach every node in time.
    Duration notice_{};
    RunTime stopAt_ = never;
};

} // namespace

RunOutcome measure(Cluster& cluster, const NodeSet& nodes, std::span<const ClockOffset> clocks, StoreWriter& store,
                   const Run& run, const NamedWorkload& workload, Watcher& watcher, Tracker& tracker)
{
    for (const std::size_t node : nodes) {
        cluster.send(node, wire::Hold{run.uuid});
    }
    if (const auto& part = workload.scenario; part && part->fault && part->fault->host) {
        cluster.send(*part->fault->host, wire::Hold{run.uuid});
    }
    Measuring measuring(cluster, nodes, store, run, workload, watcher);
    measuring.start(clocks, workload.settings.time("warmup"));
    return measuring.collect(tracker);
}

RunOutcome goOnMeasuring(Cluster& cluster, const NodeSet& nodes, const Underway& underway, StoreWriter& store,
                         const Run& run, const NamedWorkload& workload, Watcher& watcher, Tracker& tracker)
{
    Measuring measuring(cluster, nodes, store, run, workload, watcher);
    measuring.join(underway);
    return measuring.collect(tracker);
}

} // namespace fg
