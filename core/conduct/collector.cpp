#include "core/conduct/collector.h"

#include <algorithm>

namespace fg {
namespace {

/// After a stop, how long the last intervals are waited for.
constexpr Duration stopPatience = 4s;

} // namespace

Collector::Collector(Cluster& cluster, const NodeSet& nodes, StoreWriter& store, const Timeline& timeline)
    : cluster_(cluster),
      nodes_(nodes),
      store_(store),
      timeline_(timeline),
      id_(cluster.newId()),
      states_(nodes.size(), {.nextTick = timeline.firstTick(), .reached = -timeline.warmup}),
      unfinished_(nodes.size())
{
}

RunOutcome Collector::collect(RunId run, std::span<const ClockOffset> clocks, Tracker& tracker)
{
    start(clocks);
    for (Pace pace; unfinished_ > 0;) {
        const std::optional<Cluster::Event> event = cluster_.listen(nodes_);
        if (event) {
            take(*event);
        }
        // By what has been read, not by the clock: if our own disk held us up, the nodes are not late.
        const Duration heardUntil = event ? event->arrived : monotonicNow();
        const bool due = pace.isDue();
        if (due || !event) {
            review(heardUntil);
        }
        if (due) {
            store_.flush();
            tracker.running(run, monotonicNow() - zero_, timeline_);
        }
    }
    return outcome();
}

void Collector::start(std::span<const ClockOffset> clocks)
{
    const Duration slowest = std::ranges::max(clocks, {}, &ClockOffset::roundTrip).roundTrip;
    notice_ = 150ms + (2 * slowest) + (200us * static_cast<std::int64_t>(nodes_.size()));
    zero_ = monotonicNow() + notice_ + timeline_.warmup;
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        cluster_.send(nodes_[place], wire::Start{id_, zero_ + clocks[place].offset});
    }
}

void Collector::take(const Cluster::Event& event)
{
    NodeState& state = states_[event.place];
    if (state.finished) {
        return;
    }
    if (const auto* interval = std::get_if<Interval>(&event.report)) {
        takeInterval(event.place, *interval);
    } else if (const auto* failure = std::get_if<wire::Failure>(&event.report); failure && failure->id == id_) {
        state.failure = causeOf(*failure);
        stopAll();
    } else if (const auto* finished = std::get_if<wire::Finished>(&event.report); finished && finished->id == id_) {
        if (state.reached < timeline_.duration && !stopAt_) {
            cluster_.giveUp(nodes_[event.place], nonsenseFromAgent("the end of a run that is not over"));
            return;
        }
        state.finished = true;
        --unfinished_;
    }
}

void Collector::takeInterval(std::size_t place, const Interval& interval)
{
    NodeState& state = states_[place];
    const RunTime start = timeline_.startOf(state.nextTick);
    const Duration whole = timeline_.endOf(state.nextTick) - start;
    const bool fits = stopAt_ ? interval.length <= whole : interval.length == whole;
    if (interval.stream != 0 || interval.tick != state.nextTick || state.reached != start || interval.length <= 0ns ||
        !fits) {
        cluster_.giveUp(nodes_[place], nonsenseFromAgent("an interval out of its place"));
        return;
    }
    store_.add(place, interval);
    ++state.nextTick;
    state.reached += interval.length;
    state.hadErrors =
        state.hadErrors || std::ranges::any_of(interval.ops, [](const auto& op) { return op.second.errors > 0; });
}

void Collector::review(Duration heardUntil)
{
    // Over days, a node's clock can fall behind ours by more than the patience. No quartz is off by 200 ppm.
    const Duration drift = (heardUntil - zero_ + timeline_.warmup) / 5000;
    if (cluster_.stopRequested()) {
        stopAll();
    }
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        NodeState& state = states_[place];
        const RunTime deadline =
            stopAt_ ? *stopAt_ + stopPatience : timeline_.endOf(state.nextTick) + wire::silenceLimit + wire::heartbeat;
        if (!state.finished && heardUntil - zero_ > deadline + drift) {
            cluster_.giveUp(nodes_[place],
                            "its agent stopped reporting. Check the node and its link, then run the plan "
                            "again to resume it.");
        }
        if (const std::string* loss = cluster_.lossOf(nodes_[place]); loss != nullptr && !state.finished) {
            state.failure = state.failure.empty() ? *loss : state.failure;
            state.finished = true;
            --unfinished_;
            stopAll();
        }
    }
}

void Collector::stopAll()
{
    if (!stopAt_) {
        stopAt_ = monotonicNow() + notice_ - zero_;
        for (const std::size_t node : nodes_) {
            cluster_.send(node, wire::Stop{*stopAt_});
        }
    }
}

RunOutcome Collector::outcome() const
{
    NodeProblems problems;
    bool whole = true;
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        const NodeState& state = states_[place];
        const bool unexplained = state.hadErrors && state.failure.empty();
        problems.add(cluster_.plan().nodes[nodes_[place]].host,
                     unexplained ? nonsenseFromAgent("errors without a cause") : state.failure);
        whole = whole && state.reached == timeline_.duration;
    }
    if (!problems.empty()) {
        return {.state = RunState::Failed, .error = problems.text()};
    }
    return {.state = whole ? RunState::Complete : RunState::Cancelled};
}

} // namespace fg
