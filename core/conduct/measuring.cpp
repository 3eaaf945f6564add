#include "core/conduct/measuring.h"

#include "core/conduct/fault_keeper.h"
#include "core/record/mixes.h"

#include <algorithm>
#include <list>

namespace fg {
namespace {

using Collectors = std::list<Collector>;

void stopAll(Cluster& cluster, const NodeSet& nodes, Collectors& collectors, RunTime at)
{
    for (const std::size_t node : nodes) {
        cluster.send(node, wire::Stop{at});
    }
    for (Collector& collector : collectors) {
        collector.expectStop(at);
    }
}

/// Takes the next report, if one comes soon. False when that was just another interval, which fails nothing.
bool listen(Cluster& cluster, const NodeSet& nodes, Collectors& collectors, Pace& pace)
{
    const std::optional<Cluster::Event> event = cluster.listen(nodes);
    // By what has been read, not by the clock: if our own disk held us up, the nodes are not late.
    const Duration heardUntil = event ? event->arrived : monotonicNow();
    const bool due = pace.isDue();
    for (Collector& collector : collectors) {
        if (event) {
            collector.take(*event);
        }
        if (due || !event) {
            collector.review(heardUntil);
        }
    }
    return due || !event || !std::holds_alternative<Interval>(event->report);
}

RunOutcome outcomeOf(Collectors& collectors, NodeProblems& problems)
{
    bool whole = true;
    for (Collector& collector : collectors) {
        whole = collector.conclude(problems) && whole;
    }
    if (!problems.empty()) {
        return {.state = RunState::Failed, .error = problems.text()};
    }
    return {.state = whole ? RunState::Complete : RunState::Cancelled};
}

} // namespace

RunOutcome measure(Cluster& cluster, const NodeSet& nodes, std::span<const ClockOffset> clocks, StoreWriter& store,
                   const Run& run, const NamedWorkload& workload, Tracker& tracker)
{
    const std::vector<Run> streams = splitMixes({run});
    Collectors collectors;
    for (const Run& stream : streams) {
        collectors.emplace_back(cluster, nodes, nodesOfStream(run, stream.leadStream), store, stream, workload);
    }
    FaultKeeper fault(cluster, nodes, store, run, workload);
    const Duration slowest = std::ranges::max(clocks, {}, &ClockOffset::roundTrip).roundTrip;
    const Duration notice = 150ms + (2 * slowest) + (200us * static_cast<std::int64_t>(nodes.size() * streams.size()));
    const Duration zero = monotonicNow() + notice + workload.settings.time("warmup");
    for (Collector& collector : collectors) {
        collector.start(clocks, zero, notice);
    }
    fault.start(zero);
    bool stopping = false;
    for (Pace pace, showing; !std::ranges::all_of(collectors, &Collector::isOver);) {
        const bool mayHaveFailed = listen(cluster, nodes, collectors, pace);
        if (!stopping && mayHaveFailed &&
            (cluster.stopRequested() || fault.hasFailure() ||
             std::ranges::any_of(collectors, &Collector::hasFailure))) {
            stopAll(cluster, nodes, collectors, monotonicNow() + notice - zero);
            stopping = true;
        }
        if (showing.isDue()) {
            fault.review(tracker);
            std::ranges::for_each(collectors, &Collector::flush);
            const auto going = std::ranges::find(collectors, false, &Collector::isOver);
            (going == collectors.end() ? collectors.front() : *going).report(tracker);
        }
    }
    NodeProblems problems;
    fault.conclude(problems, tracker);
    return outcomeOf(collectors, problems);
}

} // namespace fg
