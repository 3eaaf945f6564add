#include "agents/telemetry/probes/page_watch.h"

#include "core/measure/error.h"

#include <utility>

namespace fg {
namespace {

/// A little under whole seconds, so that the beat that then comes is not missed.
constexpr Duration restOfCurl = 4900ms;
constexpr Duration restAfterFailure = 900ms;

} // namespace

PageWatch::PageWatch(std::string_view url) : client_(url), thread_([this](const std::stop_token& stop) { work(stop); })
{
}

bool PageWatch::ask()
{
    if (!isAwaited_ && monotonicNow() >= restsUntil_) {
        const std::scoped_lock lock(mutex_);
        isAwaited_ = isWanted_ = true;
        changed_.notify_all();
    }
    return isAwaited_;
}

std::optional<PageWatch::Page> PageWatch::take(Duration until)
{
    std::unique_lock lock(mutex_);
    if (changed_.wait_until(lock, std::chrono::steady_clock::time_point(until), [&] { return page_.has_value(); })) {
        isAwaited_ = false;
        const Duration rest = page_->problem.empty() ? 0ns : restAfterFailure;
        restsUntil_ = page_->at + (client_.usesCurl() ? restOfCurl : rest);
    }
    return std::exchange(page_, std::nullopt);
}

void PageWatch::work(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return isWanted_; })) {
        isWanted_ = false;
        lock.unlock();
        Page page{.at = monotonicNow()};
        try {
            page.text = client_.get(stop);
        } catch (const std::exception& error) {
            page.problem = error.what();
        }
        lock.lock();
        page_ = std::move(page);
        changed_.notify_all();
    }
}

Duration deadlineForPages(Duration every)
{
    return monotonicNow() + std::min<Duration>(every * 2 / 5, 400ms);
}

} // namespace fg
