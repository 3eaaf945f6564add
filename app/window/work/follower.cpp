#include "app/window/work/follower.h"

#include <utility>

namespace fg {
namespace {

/// A writer that is just creating the file leaves it unreadable for a moment.
constexpr int failuresToBelieve = 3;

} // namespace

Follower::Follower()
{
    timer_.setSingleShot(true);
    timer_.setInterval(500ms);
    connect(&timer_, &QTimer::timeout, this, &Follower::look);
    connect(&reader_, &Background::failed, this, &Follower::fail);
}

void Follower::watch(const std::filesystem::path& evaluation)
{
    evaluation_ = evaluation;
    justOpened_ = true;
    restart();
}

void Follower::setPaused(bool paused)
{
    paused_ = paused;
    justOpened_ = false;
    if (following_) {
        emit ended(0);
    }
    restart();
}

void Follower::restart()
{
    reader_.cancel();
    timer_.stop();
    following_ = false;
    failures_ = sightingsOfWriter_ = 0;
    untold_.clear();
    onlooker_ = std::make_shared<Onlooker>(evaluation_);
    if (!paused_ && !evaluation_.empty()) {
        look();
    }
}

void Follower::look()
{
    reader_.request([onlooker = onlooker_] { return onlooker->look(); }, [this](const Sight& sight) { tell(sight); });
}

void Follower::tell(const Sight& sight)
{
    timer_.start();
    failures_ = 0;
    sightingsOfWriter_ = sight.hasWriter ? sightingsOfWriter_ + 1 : 0;
    untold_.insert(untold_.end(), sight.ended.begin(), sight.ended.end());
    const bool already = std::exchange(justOpened_, false);
    // Saving a bookmark makes a writer too, but only for a moment.
    const bool begins = !following_ && sight.hasWriter && (already || sight.status.run || sightingsOfWriter_ > 1);
    if (begins) {
        following_ = true;
        emit began(already);
    }
    if (following_) {
        for (const RunOutcome& outcome : untold_) {
            emit runEnded(outcome);
        }
        emit queueChanged(sight.toCome);
        emit statusChanged(sight.status);
    }
    if (following_ || !sight.hasWriter) {
        untold_.clear();
    }
    if (sight.runsChanged || begins) {
        emit runsChanged();
    }
    if (!sight.hasWriter && std::exchange(following_, false)) {
        emit ended(sight.toCome.size());
    }
}

void Follower::fail(const QString& message)
{
    timer_.start();
    if (++failures_ == failuresToBelieve) {
        following_ = false;
        emit lost(message);
    }
}

} // namespace fg
