#include "core/conduct/collector.h"

#include "core/measure/hash.h"
#include "core/measure/units.h"
#include "core/settings/rounds.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// After a stop, how long the last intervals are waited for.
constexpr Duration stopPatience = 4s;
/// How far from its time an interval may come.
constexpr Duration patience = wire::silenceLimit + wire::heartbeat;
/// By then a link that is cut has been found so.
constexpr Duration latest = patience + (2 * wire::heartbeat);
/// An agent that has itself just woken may answer a ping before it reports, so it is asked twice.
constexpr int emptyAnswers = 2;
/// On a link that is alive. No backlog is that long.
constexpr Duration longestAnswer = 5min;
/// A node that misses the end of a settled run fails it, so that order gets more notice than others.
constexpr Duration extraNotice = 1s;
/// Past the duration: for a flush to be over, or for anything of a checkpoint to complete.
constexpr Duration longestWait = 1h;

RunTime nextTickStart(RunTime time, Duration interval)
{
    return -floorDivide(-time.count(), interval.count()) * interval;
}

const WorkloadSettings& settingsIn(const NamedWorkload& workload, const Run& run)
{
    return workload.streams()[run.leadStream].settings;
}

} // namespace

Duration allowanceFor(const WorkloadSettings& settings, Duration interval)
{
    const Duration round = roundLength(settings, interval);
    return round > 0ns ? (mostRounds * round) + nextTickStart(1min, interval) : 0ns;
}

Collector::Collector(Cluster& cluster, const NodeSet& nodes, std::vector<std::size_t> own, StoreWriter& store,
                     const Run& run, const NamedWorkload& workload)
    : cluster_(cluster),
      own_(std::move(own)),
      run_(run),
      timeline_{settingsIn(workload, run).time("warmup"), settingsIn(workload, run).time("duration"),
                run.lead().timeline.interval},
      // A later workbench can work it out again.
      id_(hash64(fmt::format("{} {}", run.uuid, run.leadStream))),
      states_(own_.size(), {.nextTick = timeline_.firstTick(), .reached = -timeline_.warmup}),
      unfinished_(own_.size()),
      recorder_(store, timeline_, run.lead().timeline.warmup - timeline_.warmup, run.leadStream, own_),
      pulse_(run),
      flushes_(settingsIn(workload, run).isOn("fsync_at_end")),
      toleratesErrors_(workload.scenario && workload.scenario->fault)
{
    nodes_.reserve(own_.size());
    for (const std::size_t place : own_) {
        nodes_.push_back(nodes[place]);
    }
    const WorkloadSettings& settings = settingsIn(workload, run);
    timeline_.duration += allowanceFor(settings, timeline_.interval);
    if (settings.isOn("until_steady")) {
        rounds_.emplace(recorder_, nodes_.size(), timeline_, roundLength(settings, timeline_.interval));
    }
    if (settings.outlastsDuration()) {
        overtime_.emplace(recorder_, nodes_.size(), timeline_);
    }
}

void Collector::start(std::span<const ClockOffset> clocks, Duration zero, Duration notice)
{
    zero_ = zero;
    notice_ = notice;
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        cluster_.send(nodes_[place],
                      wire::Start{id_, zero_ + clocks[own_[place]].offset, run_.leadStream, toleratesErrors_});
    }
}

void Collector::join(const Underway& underway, Duration notice)
{
    notice_ = notice;
    follow(underway.zero);
    if (rounds_ && underway.orderlyEnd > 0ns) {
        endIsFixed_ = true;
        timeline_.duration = std::min(timeline_.duration, underway.orderlyEnd);
        sendOrderlyEnd();
    }
}

void Collector::follow(Duration zero)
{
    zero_ = zero;
    for (NodeState& state : states_) {
        state.excused = monotonicNow();
        state.inquiry = {};
    }
}

void Collector::sendOrderlyEnd()
{
    for (const std::size_t node : nodes_) {
        cluster_.send(node, wire::Stop{.at = timeline_.duration, .orderly = true});
    }
}

void Collector::flush()
{
    if (overtime_) {
        overtime_->catchUp();
    }
    recorder_.flush();
}

void Collector::take(const Cluster::Event& event)
{
    const std::optional<std::size_t> place = placeIn(nodes_, event.node);
    if (!place || states_[*place].finished || states_[*place].endedAhead) {
        return;
    }
    NodeState& state = states_[*place];
    if (const auto* interval = std::get_if<Interval>(&event.report)) {
        if (interval->stream == run_.leadStream || interval->stream >= run_.streams.size()) {
            takeInterval(*place, *interval, event.arrived - zero_);
        }
    } else if (const auto* failure = std::get_if<wire::Failure>(&event.report); failure && failure->id == id_) {
        state.failure = causeOf(*failure);
    } else if (const auto* finished = std::get_if<wire::Finished>(&event.report); finished && finished->id == id_) {
        takeEnd(*place);
    } else if (const auto* pong = std::get_if<wire::Pong>(&event.report); pong && pong->sent == state.inquiry.sent) {
        state.inquiry = {.lastAnswer = event.arrived, .answers = state.inquiry.answers + 1};
    }
}

void Collector::takeInterval(std::size_t place, const Interval& interval, RunTime arrived)
{
    NodeState& state = states_[place];
    if (const std::string objection = objectionTo(state, interval, arrived); !objection.empty()) {
        cluster_.giveUp(nodes_[place], objection);
        return;
    }
    ++state.nextTick;
    state.excused = std::max(state.excused, zero_ + arrived);
    state.inquiry = {};
    state.reached += interval.length;
    state.hadErrors =
        state.hadErrors || std::ranges::any_of(interval.ops, [](const auto& op) { return op.second.errors > 0; });
    state.lastMoved = interval.flow.lastCompletion ? state.reached : state.lastMoved;
    pulse_.add(place, interval, state.reached);
    record(place, interval);
}

std::string Collector::objectionTo(const NodeState& state, const Interval& interval, RunTime arrived) const
{
    const RunTime end = state.reached + interval.length;
    const bool follows = interval.stream == run_.leadStream && interval.tick == state.nextTick &&
                         interval.length > 0ns && state.reached == timeline_.startOf(state.nextTick);
    const bool settled = !rounds_ && recorder_.origin() > 0ns;
    if (follows && settled && !overtime_ && end > timeline_.duration) {
        return "it heard too late when the run was to end. Check the link to this node, or raise duration.";
    }
    const bool mayBeShort = stopAt_ || (overtime_ && end >= soonestEnd());
    if (!follows || end > endOf(state.nextTick) || (end < endOf(state.nextTick) && !mayBeShort)) {
        return nonsenseFromAgent("an interval out of its place");
    }
    return end > arrived + patience + driftAt(arrived) ? nonsenseFromAgent("an interval before its time") : "";
}

void Collector::takeEnd(std::size_t place)
{
    NodeState& state = states_[place];
    if (state.reached < soonestEnd() && !stopAt_) {
        cluster_.giveUp(nodes_[place], nonsenseFromAgent("the end of a run that is not over"));
        return;
    }
    state.endedAhead = true;
    if (!rounds_) {
        settleEnd(place);
    }
}

void Collector::settleEndsAhead()
{
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        if (states_[place].endedAhead) {
            settleEnd(place);
        }
    }
}

void Collector::settleEnd(std::size_t place)
{
    NodeState& state = states_[place];
    state.endedAhead = false;
    const bool cutInOvertime = overtime_ && state.reached >= stopAt_.value_or(never);
    state.whole = state.reached >= soonestEnd() && !cutInOvertime && !rounds_;
    if (overtime_ && state.whole) {
        overtime_->done(place);
        if (flushes_) {
            overtime_->recordFlush(place);
        }
    }
    finish(place);
}

void Collector::record(std::size_t place, Interval interval)
{
    if (rounds_) {
        rounds_->add(place, std::move(interval));
        if (rounds_->over() && !stopAt_) {
            beginMeasuring(*rounds_);
        }
    } else if (overtime_) {
        overtime_->add(place, std::move(interval));
    } else {
        recorder_.add(place, std::move(interval));
    }
}

void Collector::beginMeasuring(Rounds& rounds)
{
    // Right after the last round, unless so short a duration would be over before the nodes heard of it.
    const Duration duration = run_.lead().timeline.duration;
    const RunTime furthest = std::max(now(), reached());
    const RunTime end = endIsFixed_ ? timeline_.duration : furthest + notice_ + extraNotice;
    const RunTime origin = std::max(
        rounds.end(), std::min(nextTickStart(end - duration, timeline_.interval), timeline_.duration - duration));
    timeline_.duration = origin + duration;
    sendOrderlyEnd();
    recorder_.moveOrigin(origin);
    std::vector<Rounds::Early> early = rounds.takeEarly();
    rounds_.reset();
    for (auto& [place, interval] : early) {
        record(place, std::move(interval));
    }
    settleEndsAhead();
}

bool Collector::isOverdue(const NodeState& state, Duration heardUntil) const
{
    const RunTime due = std::max(stopAt_.value_or(endOf(state.nextTick)), state.excused - zero_);
    return heardUntil - zero_ > due + (stopAt_ ? stopPatience : latest) + driftAt(heardUntil - zero_);
}

void Collector::inquire(std::size_t place, Duration heardUntil)
{
    Inquiry& inquiry = states_[place].inquiry;
    if (inquiry.answers >= emptyAnswers || (inquiry.sent && heardUntil > *inquiry.sent + longestAnswer)) {
        cluster_.giveUp(nodes_[place], "its agent stopped reporting. Check the node and its link, then run the plan "
                                       "again to resume it.");
    } else if (!inquiry.sent && heardUntil > inquiry.lastAnswer + wire::heartbeat) {
        cluster_.send(nodes_[place], wire::Ping{inquiry.sent.emplace(monotonicNow())});
    }
}

void Collector::review(Duration heardUntil)
{
    if (stopAt_ || std::ranges::all_of(states_, [](const auto& state) { return state.finished || state.endedAhead; })) {
        settleEndsAhead();
    }
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        NodeState& state = states_[place];
        if (state.finished || state.endedAhead) {
            continue;
        }
        if (cluster_.cuts().contains(nodes_[place])) {
            state.excused = monotonicNow();
            state.inquiry = {};
        } else if (isOverdue(state, heardUntil) && cluster_.stopRequested()) {
            cluster_.leaveBehind(nodes_[place]);
        } else if (isOverdue(state, heardUntil)) {
            inquire(place, heardUntil);
        }
        // A checkpoint is as long as its size makes it, so only one that stands still is given up.
        const RunTime waitedFrom = flushes_ ? timeline_.duration : std::max(timeline_.duration, state.lastMoved);
        if (state.reached > waitedFrom + longestWait && state.failure.empty()) {
            state.failure =
                flushes_ ? fmt::format("its final flush was not over after {}. Check the storage, or lower duration.",
                                       spell(longestWait))
                         : fmt::format("its {} stood still for {}. Check the storage.", run_.lead().kind,
                                       spell(longestWait));
        }
        if (const std::string* loss = cluster_.lossOf(nodes_[place])) {
            state.failure = state.failure.empty() && !cluster_.isLeftBehind(nodes_[place]) ? *loss : state.failure;
            finish(place);
        }
    }
}

void Collector::finish(std::size_t place)
{
    states_[place].finished = true;
    pulse_.forget(place);
    --unfinished_;
}

bool Collector::hasFailure() const
{
    return std::ranges::any_of(states_, [](const NodeState& state) { return !state.failure.empty(); });
}

RunTime Collector::reached() const
{
    return std::ranges::max_element(states_, {}, &NodeState::reached)->reached;
}

void Collector::recordTheRest()
{
    if (rounds_) {
        for (auto& [place, interval] : rounds_->takeEarly()) {
            // The measured time never began, so nothing may be stored as if it had.
            if (timeline_.startOf(interval.tick) < recorder_.origin()) {
                recorder_.add(place, std::move(interval));
            }
        }
    } else if (overtime_) {
        overtime_->finish();
    }
}

void Collector::report(Tracker& tracker) const
{
    // The time was planned for all rounds, so those that were not needed count as done.
    const Timeline& planned = run_.lead().timeline;
    const RunTime time = now();
    tracker.running(run_.id, planned.warmup + time - recorder_.origin(), phase(time), pulse_);
}

std::string Collector::phase(RunTime time) const
{
    if (time < 0s && timeline_.warmup > 0s) {
        return "Warming up";
    }
    if (rounds_) {
        return fmt::format("Settling: round {} of at most {}", rounds_->number(), mostRounds);
    }
    if (run_.lead().kind == "trace") {
        return "Replaying";
    }
    if (overtime_ && !flushes_) {
        return run_.lead().setting("mode") == "restore" ? "Restoring" : "Saving";
    }
    return overtime_ && time > timeline_.duration ? "Flushing" : "Measuring";
}

RunTime Collector::soonestEnd() const
{
    // A single checkpoint, or one pass of a trace, ends its run, however short.
    const bool single = overtime_ && !flushes_ && run_.lead().setting("every").empty();
    return single ? RunTime(1ns) : timeline_.duration;
}

RunTime Collector::endOf(std::int64_t tick) const
{
    return overtime_ ? (tick + 1) * timeline_.interval : timeline_.endOf(tick);
}

Duration Collector::driftAt(RunTime time) const
{
    // Over days, that can be more than the patience. No quartz is off by 200 ppm.
    return (time + timeline_.warmup) / 5000;
}

bool Collector::conclude(NodeProblems& problems)
{
    recordTheRest();
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        const NodeState& state = states_[place];
        const bool unexplained = state.hadErrors && !toleratesErrors_ && state.failure.empty();
        problems.add(run_.nodes[place].host, unexplained ? nonsenseFromAgent("errors without a cause") : state.failure);
    }
    return std::ranges::all_of(states_, &NodeState::whole);
}

} // namespace fg
