#include "core/remote/redial.h"

#include "core/measure/hash.h"
#include "core/remote/poller.h"

namespace fg::remote {
namespace {

/// As when connecting for the first time, sshd drops connections at ten that have not logged in.
constexpr std::size_t mostThreads = 8;
constexpr Duration firstPause = 200ms;
constexpr Duration longestPause = 5s;

} // namespace

void Redial::add(std::size_t node)
{
    const std::scoped_lock lock(mutex_);
    schedule({node, firstPause});
    if (threads_.size() < std::min(mostThreads, calls_.size() + underWay_)) {
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
}

void Redial::schedule(Call call)
{
    // Links that were lost together should not all return together.
    const Duration half = call.pause / 2;
    calls_.emplace(monotonicNow() + half + Duration(randomWord() % half.count()), call);
    changed_.notify_one();
}

void Redial::work(const std::stop_token& stop)
{
    leaveSignalsToOtherThreads();
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !calls_.empty(); }) && !stop.stop_requested()) {
        if (const Duration early = calls_.begin()->first - monotonicNow(); early > 0ns) {
            changed_.wait_for(lock, std::min<Duration>(early, stopCheck));
            continue;
        }
        const Call call = calls_.extract(calls_.begin()).mapped();
        ++underWay_;
        lock.unlock();
        const bool done = attempt_(call.node);
        lock.lock();
        --underWay_;
        if (!done) {
            schedule({call.node, std::min(2 * call.pause, longestPause)});
        }
    }
}

} // namespace fg::remote
