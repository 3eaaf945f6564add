#include "workloads/real_steps.h"

#include "core/settings/workload_settings.h"
#include "workloads/job_steps.h"

#include <utility>

namespace fg {
namespace {

/// What is due is looked for less and less often, between these.
constexpr Duration soonestLook = 25us;
constexpr Duration latestLook = 1ms;

} // namespace

RealSteps::RealSteps(const WorkloadSettings& training, const Job& job)
    : gpus_(*job.gpus),
      link_(job.link),
      gpuCount_(training.count("gpus")),
      stepTime_(training.time("step_time")),
      startUp_(static_cast<std::int64_t>(training.count("readers")) * stepTime_),
      window_(1, training.count("readers"), training.count("prefetch")),
      readFor_(window_.size()),
      now_(-training.time("warmup")),
      lastRead_(now_),
      end_(now_ + startUp_),
      punctualEnd_(now_),
      commonEnd_(now_)
{
}

void RealSteps::advanceTo(RunTime now)
{
    totals_.savingTime += totals_.saving ? now - now_ : 0ns;
    now_ = now;
    while (window_.limit() < window_.size()) {
        window_.release({now, punctualEnd_});
    }
}

void RealSteps::batchReady(std::uint64_t batch)
{
    if (std::uint64_t& count = readFor_[batch % readFor_.size()]; ++count == gpuCount_) {
        count = 0;
        gpus_.batchIsRead(batch);
        ++copying_;
        lastRead_ = now_;
    }
}

void RealSteps::resume(Duration paused, RunTime nextHold)
{
    ownPause_ = {paused, nextHold};
    if (isLinked()) {
        link_->vote(Round::Pause, ownPause_);
    }
    phase_ = Phase::Pausing;
}

void RealSteps::catchUp(Actions& actions)
{
    takeArrivals();
    while (const std::optional<GpuStep> ran = queue_.empty() ? std::nullopt : gpus_.takeStep()) {
        endStep(*ran, actions);
    }
    if (phase_ == Phase::Pausing) {
        endPause(actions);
    }
    while (phase_ == Phase::Batch && queued_ < voted_ && queue_.size() < GpuLink::mostStepsQueued && queueStep()) {
    }
}

void RealSteps::takeArrivals()
{
    while (const std::optional<GpuArrival> arrival = copying_ > 0 ? gpus_.takeArrival() : std::nullopt) {
        --copying_;
        window_.arrive(arrival->batch, std::min(arrival->at, now_));
        for (; window_.readyAt(voted_); ++voted_) {
            if (const BatchWindow::Moment ready = *window_.readyAt(voted_); isLinked()) {
                link_->vote(Round::Batch, {ready.punctual, ready.real});
            }
        }
    }
}

/// False when the other nodes' word has not come.
bool RealSteps::queueStep()
{
    const BatchWindow::Moment own = *window_.readyAt(queued_);
    const std::optional<JobVerdict> verdict =
        isLinked() ? link_->take(Round::Batch) : JobVerdict{{own.punctual, own.real}};
    if (!verdict) {
        return false;
    }
    const RunTime due = punctualEnd_ + allowance();
    const RunTime punctualBegin = std::max(punctualEnd_, verdict->amount);
    end_ = std::min(end_, now_);
    queue_.push_back({now_, punctualBegin, {std::max(verdict->amount - due, 0ns), own.punctual - due}});
    gpus_.queueStep();
    ++queued_;
    if (queue_.size() == 1) {
        window_.release({now_, punctualBegin});
    }
    // By the step time and not by the kernels, so that all nodes have one punctual timeline.
    punctualEnd_ = punctualBegin + stepTime_;
    commonEnd_ = std::max(commonEnd_, verdict->at) + stepTime_;
    phase_ = commonEnd_ >= holdFrom_ ? Phase::Held : Phase::Batch;
    return true;
}

/// The GPUs stood idle for `idle`, and the word to go on took `untilWord` of that. Gives the stall.
Duration RealSteps::addStall(GpuClock& clock, Duration idle, Duration untilWord, Wait wait, Duration& owed) const
{
    const bool linkWasDown = isLinked() && untilWord > wait.punctual + JobSteps::longestSilence;
    const Duration stall = JobSteps::stallIn(idle, wait.punctual, linkWasDown, owed);
    clock.stall += stall;
    clock.heldOthers += std::clamp(wait.own, 0ns, stall);
    return stall;
}

Duration RealSteps::addStallUntil(RunTime begin, GpuClock& clock, Duration& owed) const
{
    return addStall(clock, begin - end_, queue_.front().queued - end_, queue_.front().wait, owed);
}

void RealSteps::endStep(const GpuStep& ran, Actions& actions)
{
    // The GPUs' clocks are known to some microseconds only.
    const RunTime end = std::clamp(ran.end, end_, now_);
    const RunTime begin = std::clamp(ran.begin, end_, end);
    const Duration stall = addStallUntil(begin, totals_, owedForData_);
    actions.timings.push_back({OpKind::Step, std::exchange(paused_, 0ns) + stall + (end - begin)});
    totals_.busy += end - begin;
    end_ = end;
    queue_.pop_front();
    if (!queue_.empty()) {
        window_.release({now_, queue_.front().punctualBegin});
    }
}

void RealSteps::endPause(Actions& actions)
{
    const std::optional<JobVerdict> verdict = isLinked() ? link_->take(Round::Pause) : JobVerdict{ownPause_};
    if (!verdict) {
        return;
    }
    const Duration longest = std::max(verdict->amount, 0ns);
    paused_ = addStall(totals_, now_ - end_, now_ - end_, {longest, ownPause_.amount}, owedForPauses_);
    totals_.checkpointStall += paused_;
    actions.timings.push_back({OpKind::Pause, paused_, JobSteps::pauseLane});
    end_ = now_;
    punctualEnd_ = std::min(punctualEnd_ + longest, JobSteps::farthest);
    commonEnd_ = std::min(commonEnd_ + longest, JobSteps::farthest);
    holdFrom_ = verdict->at;
    pauseIsMarked_ = false;
    phase_ = Phase::Batch;
}

/// A freeze must show while it lasts, but word that is merely on its way must not.
void RealSteps::foreseeStall(GpuClock& clock, Actions& actions)
{
    const bool forCheckpoint = phase_ != Phase::Batch;
    const RunTime from = std::max(clock.busyUntil, end_);
    RunTime ownFrom = forCheckpoint ? never : window_.lateFrom(queued_, punctualEnd_ + allowance(), from);
    if (phase_ == Phase::Held || (phase_ == Phase::Pausing && ownPause_.amount > 0ns)) {
        ownFrom = from;
    }
    clock.stallFrom = ownFrom;
    if (isLinked()) {
        const std::uint64_t number = (2 * queued_) + (forCheckpoint ? 1 : 2);
        if (now_ >= ownFrom && std::exchange(announced_, number) != number) {
            link_->announceWait(number);
        }
        const RunTime knownFrom = std::min(ownFrom, from + JobSteps::longestSilence);
        clock.stallFrom = now_ >= knownFrom || link_->latestWait() == number ? from : knownFrom;
    }
    clock.waitsForCheckpoint = forCheckpoint;
    clock.holdsOthers =
        phase_ == Phase::Held || (!forCheckpoint && queued_ == voted_ && ownFrom <= std::max(now_, clock.stallFrom));
    if (forCheckpoint && now_ >= clock.stallFrom && !std::exchange(pauseIsMarked_, true)) {
        actions.beginnings.push_back({OpKind::Pause, JobSteps::pauseLane, from});
    }
}

RunTime RealSteps::nextLook() const
{
    const auto since = [this](RunTime due) {
        return now_ < due ? due : now_ + std::clamp((now_ - due) / 8, soonestLook, latestLook);
    };
    RunTime look = copying_ > 0 ? since(lastRead_) : never;
    if (!queue_.empty()) {
        look = std::min(look, since(std::max(end_, queue_.front().queued) + stepTime_));
    } else if (isLinked()) {
        look = std::min(look, since(std::max(std::min(end_, now_), lastRead_)));
    }
    // Word that comes while the last step runs must not find us asleep until its end.
    const bool awaitsWord = isLinked() && phase_ == Phase::Batch && queued_ < voted_ && queue_.size() == 1;
    return awaitsWord ? std::min(look, since(lastRead_)) : look;
}

void RealSteps::publish(bool /*fetching*/, Actions& actions)
{
    // From the last moment that is settled, so that the GPUs' timestamps take back what was foreseen wrongly.
    GpuClock clock = totals_;
    clock.spansNodes = isLinked();
    clock.at = std::min(end_, now_);
    clock.busyUntil = clock.at;
    if (!queue_.empty()) {
        clock.at = std::max(end_, queue_.front().queued);
        Duration owed = owedForData_;
        addStallUntil(clock.at, clock, owed);
        clock.busyUntil =
            std::max(clock.at + stepTime_, now_) + (static_cast<std::int64_t>(queue_.size() - 1) * stepTime_);
    }
    if (phase_ == Phase::Batch || queue_.empty()) {
        foreseeStall(clock, actions);
    }
    clock.advanceTo(now_);
    clock.savingTime = totals_.savingTime;
    actions.gpus = clock;
    actions.wakeAt = nextLook();
}

} // namespace fg
