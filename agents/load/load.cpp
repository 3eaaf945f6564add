#include "agents/load/load.h"

#include "agents/load/outage.h"
#include "core/measure/error.h"

#include <utility>

namespace fg {
namespace {

/// Stands for an end that is not known yet.
constexpr RunTime openEnd = 24h * 300;
constexpr Duration readBackPatience = 3s;

} // namespace

Load::Load(const Workloads& workloads, Timeline timeline)
    : outlasts_(workloads.front()->needs().outlastsDuration),
      timeline_{timeline.warmup, outlasts_ ? openEnd : timeline.duration, timeline.interval},
      nextTick_(timeline.firstTick()),
      cpu_(workloads.size()),
      end_(timeline_.duration),
      duration_(timeline.duration)
{
    for (const std::unique_ptr<Workload>& workload : workloads) {
        meters_.push_back(std::make_unique<Meter>(workload->needs(), timeline));
    }
}

std::optional<Duration> Load::awaitStart()
{
    std::unique_lock lock(mutex_);
    const auto over = [this] { return end() <= -timeline_.warmup; };
    changed_.wait(lock, [&] { return started_ || over(); });
    if (changed_.wait_until(lock, std::chrono::steady_clock::time_point(zero_ - timeline_.warmup), over)) {
        return std::nullopt;
    }
    return zero_;
}

void Load::workerIsDone(RunTime at)
{
    const std::scoped_lock lock(mutex_);
    ++workersDone_;
    lastDone_ = std::max(lastDone_, at);
}

void Load::reportTrouble(std::string message)
{
    const std::scoped_lock lock(mutex_);
    if (!hasTrouble_) {
        trouble_ = std::move(message);
        hasTrouble_ = true;
    }
}

std::string Load::trouble() const
{
    const std::scoped_lock lock(mutex_);
    return trouble_;
}

void Load::start(Duration zero)
{
    Interval beforeStart;
    cpu_.collect(beforeStart);
    for (const std::shared_ptr<SideMeter>& meter : sideMeters_) {
        meter->start(zero);
    }
    const std::scoped_lock lock(mutex_);
    zero_ = zero;
    started_ = true;
    changed_.notify_all();
}

RunTime Load::soonest(RunTime at, Duration clock) const
{
    // A little ahead, so that no worker can have passed the new end before it sees it.
    return std::max(at, clock - zero_ + 1ms);
}

void Load::moveEnd(RunTime at)
{
    timeline_.duration = std::min(timeline_.duration, at);
    const std::scoped_lock lock(mutex_);
    end_ = std::min(end(), timeline_.duration);
    changed_.notify_all();
}

void Load::endAt(RunTime at, Duration clock)
{
    endReadBack();
    moveEnd(soonest(at, clock));
}

void Load::shortenTo(RunTime at, Duration clock)
{
    duration_ = std::min(duration(), soonest(at, clock));
    if (!outlasts_) {
        moveEnd(duration());
    }
}

void Load::abandon()
{
    endReadBack();
    const std::scoped_lock lock(mutex_);
    end_ = RunTime::min();
    changed_.notify_all();
}

Duration Load::nextDue(Duration clock) const
{
    const bool waitsForWorkers = last_ || (outlasts_ && clock - zero_ >= duration());
    return std::min(last_ ? never : zero_ + timeline_.endOf(nextTick_), clock + (waitsForWorkers ? 10ms : 100ms));
}

std::optional<Interval> Load::collect(Duration clock)
{
    if (outlasts_ && !ticksAreOver()) {
        std::unique_lock lock(mutex_);
        const RunTime done = workersDone_ == meters_.size() ? lastDone_ : openEnd;
        lock.unlock();
        moveEnd(std::max(done, timeline_.startOf(nextTick_)) + 1ns);
    }
    if (!ticksAreOver() && clock >= zero_ + timeline_.endOf(nextTick_)) {
        Interval interval = collectTick();
        if (!ticksAreOver()) {
            return interval;
        }
        last_ = std::move(interval);
    }
    if (!last_ || (readingBack_ && clock - zero_ < timeline_.duration + readBackPatience)) {
        return std::nullopt;
    }
    if (readBack_ > 0) {
        last_->counters[std::string(readBackCounter)] = readBack_;
    }
    return std::exchange(last_, std::nullopt);
}

Interval Load::collectTick()
{
    const RunTime end = timeline_.endOf(nextTick_);
    Interval interval = collectInterval(meters_, timeline_, nextTick_++);
    cpu_.collect(interval);
    for (const std::shared_ptr<SideMeter>& meter : sideMeters_) {
        try {
            meter->collect(end, nextTick_ >= timeline_.endTick(), interval);
        } catch (const StorageOutage& outage) {
            if (!toleratesErrors()) {
                reportTrouble(outage.what());
            }
        } catch (const Error& error) {
            reportTrouble(error.what());
        }
    }
    // A gap counts while it lasts, for as long as something has been waiting: the completion that ends it may never
    // come.
    Flow& flow = interval.flow;
    lastCompletion_ = flow.lastCompletion.value_or(lastCompletion_);
    flow.longestGap = std::max(flow.longestGap, std::min(flow.oldest, end - lastCompletion_));
    return interval;
}

bool Load::ticksAreOver() const
{
    return nextTick_ >= timeline_.endTick() || timeline_.duration <= -timeline_.warmup;
}

bool Load::finished() const
{
    return ticksAreOver() && !last_;
}

} // namespace fg
