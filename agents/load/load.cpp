#include "agents/load/load.h"

namespace fg {

Load::Load(const Workloads& workloads, Timeline timeline)
    : timeline_(timeline), nextTick_(timeline.firstTick()), end_(timeline.duration)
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
    const std::scoped_lock lock(mutex_);
    zero_ = zero;
    started_ = true;
    changed_.notify_all();
}

void Load::endAt(RunTime at, Duration clock)
{
    // A little ahead, so that no worker can have passed the new end before it sees it.
    timeline_.duration = std::min(timeline_.duration, std::max(at, clock - zero_ + 1ms));
    const std::scoped_lock lock(mutex_);
    end_ = std::min(end(), timeline_.duration);
    changed_.notify_all();
}

void Load::abandon()
{
    const std::scoped_lock lock(mutex_);
    end_ = RunTime::min();
    changed_.notify_all();
}

Duration Load::nextDue() const
{
    return zero_ + timeline_.endOf(nextTick_);
}

std::optional<Interval> Load::collect(Duration clock)
{
    if (finished() || clock < nextDue()) {
        return std::nullopt;
    }
    const RunTime end = timeline_.endOf(nextTick_);
    Interval interval = collectInterval(meters_, timeline_, nextTick_++);
    // A gap counts while it lasts, for as long as something has been waiting: the completion that ends it may never
    // come.
    Flow& flow = interval.flow;
    lastCompletion_ = flow.lastCompletion.value_or(lastCompletion_);
    flow.longestGap = std::max(flow.longestGap, std::min(flow.oldest, end - lastCompletion_));
    return interval;
}

bool Load::finished() const
{
    return nextTick_ >= timeline_.endTick() || timeline_.duration <= -timeline_.warmup;
}

} // namespace fg
