#include "workloads/job_steps.h"

#include "core/settings/workload_settings.h"

#include <utility>

namespace fg {
namespace {

/// Enough to even out the links' jitter, and too little to count a long outage twice.
constexpr Duration mostOwed = 100ms;
/// Verdicts do not wake a worker, which keeps every engine's wait as it is. It looks for one that is due this often.
constexpr Duration soonestLook = 100us;
constexpr Duration latestLook = 1ms;

} // namespace

JobSteps::JobSteps(const WorkloadSettings& training, const Job& job)
    : link_(*job.link),
      stepTime_(training.time("step_time")),
      startUp_(static_cast<std::int64_t>(training.count("readers")) * stepTime_),
      bytesSent_(RingShape(training.size("collective"), job.nodes).sent),
      window_(training.count("gpus"), training.count("readers"), training.count("prefetch")),
      steps_(window_.size() + 2),
      now_(-training.time("warmup")),
      lastVote_(now_),
      end_(now_),
      punctualEnd_(now_),
      commonEnd_(now_),
      totals_{.spansNodes = true}
{
}

void JobSteps::addTo(Needs& needs) const
{
    if (bytesSent_ > 0) {
        needs.kinds.push_back(OpKind::Collective);
        needs.laneCount = collectiveLane + 1;
    }
}

void JobSteps::advanceTo(RunTime now)
{
    totals_.savingTime += totals_.saving ? now - now_ : 0ns;
    now_ = now;
    while (window_.limit() < window_.size()) {
        window_.release({now, punctualEnd_});
    }
}

void JobSteps::vote(Round round, Vote vote)
{
    link_.vote(round, vote);
    lastVote_ = now_;
}

void JobSteps::batchReady(std::uint64_t batch)
{
    window_.arrive(batch, now_);
    while (const std::optional<BatchWindow::Moment> ready = window_.readyAt(voted_)) {
        vote(Round::Batch, {ready->punctual, ready->real});
        ++voted_;
    }
}

void JobSteps::resume(Duration paused, RunTime nextHold)
{
    ownPause_ = paused;
    vote(Round::Pause, {paused, nextHold});
    phase_ = Phase::Pausing;
}

void JobSteps::catchUp(Actions& actions)
{
    do {
        for (; begun_ < laidOut_ && step(begun_).begin <= now_; ++begun_) {
            window_.release({now_, step(begun_).punctualBegin});
        }
        for (; bytesSent_ == 0 && ended_ < begun_ && step(ended_).begin + stepTime_ <= now_; ++ended_) {
            actions.timings.push_back({OpKind::Step, step(ended_).stall + stepTime_});
        }
    } while (moveOn(actions));
}

/// False when it has to wait.
bool JobSteps::moveOn(Actions& actions)
{
    const auto takeIn = [this](Phase phase, Round round) { return phase_ == phase ? link_.take(round) : std::nullopt; };
    if (const auto batch = laidOut_ < voted_ ? takeIn(Phase::Batch, Round::Batch) : std::nullopt) {
        layOut(*batch);
    } else if (phase_ == Phase::Computing && now_ >= end_) {
        vote(Round::Start, {});
        phase_ = Phase::Starting;
    } else if (const auto start = takeIn(Phase::Starting, Round::Start)) {
        startCollective(*start);
    } else if (const auto exchange = takeIn(Phase::Exchanging, Round::Exchange)) {
        endCollective(*exchange, actions);
    } else if (const auto pause = takeIn(Phase::Pausing, Round::Pause)) {
        endPause(*pause, actions);
    } else {
        return false;
    }
    return true;
}

Duration JobSteps::stallIn(Duration waited, Duration punctual, bool linkWasDown, Duration& owed)
{
    owed += punctual;
    const Duration stall = linkWasDown ? waited : std::min(waited, owed);
    owed = std::clamp(owed - stall, 0ns, mostOwed);
    return stall;
}

/// The GPUs waited from `from` for a verdict, and a punctual job would have waited for `punctual`, of which `own` for
/// this node. Gives the stall.
Duration JobSteps::endWait(RunTime from, RunTime arrived, Duration punctual, Duration own, Duration& owed)
{
    // It may have come since the worker read the clock.
    end_ = std::max(end_, std::min(arrived, now_));
    const Duration waited = std::max(end_ - from, 0ns);
    const Duration stall = stallIn(waited, punctual, waited > punctual + longestSilence, owed);
    totals_.stall += stall;
    totals_.heldOthers += std::clamp(own, 0ns, stall);
    stall_ += stall;
    return stall;
}

void JobSteps::layOut(const JobVerdict& verdict)
{
    const RunTime due = punctualEnd_ + allowance();
    const RunTime own = window_.readyAt(laidOut_)->punctual;
    endWait(end_ + allowance(), verdict.arrived, std::max(verdict.amount - due, 0ns), own - due, owedForData_);
    const RunTime punctualBegin = std::max(punctualEnd_, verdict.amount);
    step(laidOut_++) = {end_, punctualBegin, std::exchange(stall_, 0ns)};
    totals_.busy += stepTime_;
    end_ += stepTime_;
    punctualEnd_ = punctualBegin + stepTime_;
    commonEnd_ = std::max(commonEnd_, verdict.at) + stepTime_;
    if (bytesSent_ > 0) {
        phase_ = Phase::Computing;
    } else {
        afterStep();
    }
}

void JobSteps::startCollective(const JobVerdict& verdict)
{
    Duration nothingOwed{};
    endWait(end_, verdict.arrived, 0ns, 0ns, nothingOwed);
    phase_ = Phase::Exchanging;
}

void JobSteps::endCollective(const JobVerdict& verdict, Actions& actions)
{
    const Duration waited = std::max(std::min(verdict.arrived, now_) - end_, 0ns);
    const Duration took = waited > verdict.amount + longestSilence ? waited : std::clamp(verdict.amount, 0ns, waited);
    actions.timings.push_back({.kind = OpKind::Collective, .took = took, .lane = collectiveLane, .bytes = bytesSent_});
    actions.timings.push_back({OpKind::Step, step(ended_++).stall + std::exchange(stall_, 0ns) + stepTime_ + took});
    totals_.busy += took;
    end_ += waited;
    punctualEnd_ = std::min(punctualEnd_ + std::max(verdict.amount, 0ns), farthest);
    commonEnd_ = std::max(commonEnd_, verdict.at);
    laneIsMarked_ = false;
    afterStep();
}

void JobSteps::endPause(const JobVerdict& verdict, Actions& actions)
{
    const Duration longest = std::max(verdict.amount, 0ns);
    const Duration stall = endWait(end_, verdict.arrived, longest, ownPause_, owedForPauses_);
    totals_.checkpointStall += stall;
    actions.timings.push_back({OpKind::Pause, stall, pauseLane});
    punctualEnd_ = std::min(punctualEnd_ + longest, farthest);
    commonEnd_ = std::min(commonEnd_ + longest, farthest);
    holdFrom_ = verdict.at;
    laneIsMarked_ = false;
    phase_ = Phase::Batch;
}

/// A freeze must show while it lasts, but a verdict that is merely on its way must not. So a wait counts before its
/// verdict only once some node has said that storage is the cause.
void JobSteps::foreseeStall(GpuClock& clock, Actions& actions)
{
    const bool forCheckpoint = phase_ == Phase::Held || phase_ == Phase::Pausing;
    const RunTime from = end_ + allowance();
    RunTime ownFrom = phase_ == Phase::Batch ? window_.lateFrom(laidOut_, punctualEnd_ + allowance(), from) : never;
    if (phase_ == Phase::Held || (phase_ == Phase::Pausing && ownPause_ > 0ns)) {
        ownFrom = from;
    }
    // Before each step come a collective, a pause and the batch, in that order.
    const std::uint64_t number = (3 * laidOut_) + (forCheckpoint ? 1 : 0) + (phase_ == Phase::Batch ? 2 : 0);
    if (now_ >= ownFrom && std::exchange(announced_, number) != number) {
        link_.announceWait(number);
    }
    const bool isKnown = now_ >= std::min(ownFrom, from + longestSilence) || link_.latestWait() == number;
    clock.stallFrom = isKnown ? from : std::min(ownFrom, from + longestSilence);
    clock.waitsForCheckpoint = forCheckpoint;
    clock.holdsOthers = phase_ == Phase::Held || (phase_ == Phase::Batch && ownFrom != never && laidOut_ == voted_ &&
                                                  ownFrom <= std::max(now_, clock.stallFrom));
    if (forCheckpoint && isKnown && !std::exchange(laneIsMarked_, true)) {
        actions.beginnings.push_back({OpKind::Pause, pauseLane, from});
    }
}

void JobSteps::publish(bool /*fetching*/, Actions& actions)
{
    // From the last moment that is settled, so that a verdict takes back what was foreseen wrongly.
    GpuClock clock = totals_;
    clock.at = std::min(end_, now_);
    clock.busy -= end_ - clock.at;
    clock.busyUntil = phase_ == Phase::Exchanging ? now_ : end_;
    if (phase_ == Phase::Batch || phase_ == Phase::Starting || phase_ == Phase::Pausing || isHeld()) {
        foreseeStall(clock, actions);
    } else if (phase_ == Phase::Exchanging && !std::exchange(laneIsMarked_, true)) {
        actions.beginnings.push_back({OpKind::Collective, collectiveLane, end_});
    }
    clock.advanceTo(now_);
    clock.savingTime = totals_.savingTime;
    actions.gpus = clock;

    if (now_ < end_) {
        actions.wakeAt = step(begun_ - 1).begin + stepTime_;
    } else {
        actions.wakeAt = now_ + std::clamp((now_ - std::max(end_, lastVote_)) / 8, soonestLook, latestLook);
    }
}

} // namespace fg
