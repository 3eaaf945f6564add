#include "workloads/steps.h"

#include <utility>

namespace fg {

Steps::Steps(std::uint64_t gpus, std::uint64_t readers, std::uint64_t prefetch, Duration stepTime, Duration warmup)
    : gpus_(gpus),
      stepTime_(stepTime),
      readyOn_(readers * prefetch),
      steps_(readyOn_.size() + 2),
      // The readers fetch their first batches side by side. Storage that just keeps up needs a step for each, and that
      // much of the first wait is start-up and no stall.
      clock_{.at = -warmup, .busyUntil = -warmup, .stallFrom = (static_cast<std::int64_t>(readers) * stepTime) - warmup}
{
}

void Steps::advanceTo(RunTime now)
{
    clock_.advanceTo(now);
    // The readers were all waiting for a step to begin. They start late by as much as we overslept, and storage is
    // allowed that much longer.
    if (resting_ && now >= step(begun_).begin) {
        clock_.stallFrom = clock_.busyUntil + (now - step(begun_).begin);
    }
}

void Steps::batchReady(std::uint64_t batch)
{
    ++readyOn_[batch % readyOn_.size()];
    layOut();
}

void Steps::pause()
{
    clock_.stallFrom = clock_.at;
    clock_.waitsForCheckpoint = true;
}

void Steps::resume(RunTime nextHold)
{
    if (!std::exchange(clock_.waitsForCheckpoint, false)) {
        clock_.stallFrom = clock_.at;
    }
    holdFrom_ = nextHold;
    layOut();
}

void Steps::layOut()
{
    const RunTime now = clock_.at;
    while (readyOn_[laidOut_ % readyOn_.size()] == gpus_ && clock_.busyUntil < holdFrom_) {
        readyOn_[laidOut_ % readyOn_.size()] = 0;
        const RunTime begin = std::max(now, clock_.busyUntil);
        step(laidOut_++) = {begin, now > clock_.stallFrom ? now - clock_.stallFrom : 0ns};
        clock_.busyUntil = begin + stepTime_;
        clock_.stallFrom = clock_.busyUntil;
    }
}

void Steps::catchUp(Actions& actions)
{
    while (begun_ < laidOut_ && step(begun_).begin <= clock_.at) {
        ++begun_;
    }
    for (; ended_ < begun_ && step(ended_).begin + stepTime_ <= clock_.at; ++ended_) {
        actions.timings.push_back({OpKind::Step, step(ended_).stall + stepTime_});
    }
}

void Steps::publish(bool fetching, Actions& actions)
{
    resting_ = !fetching && begun_ < laidOut_;
    // Between a held step's end and our waking, nobody waits for storage.
    if (resting_ || (clock_.busyUntil >= holdFrom_ && !clock_.waitsForCheckpoint)) {
        clock_.stallFrom = never;
    }
    actions.gpus = clock_;
    // A step that is laid out but has not begun starts when the one before it ends.
    actions.wakeAt = ended_ < begun_ ? step(ended_).begin + stepTime_ : never;
}

} // namespace fg
