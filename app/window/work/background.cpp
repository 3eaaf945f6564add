#include "app/window/work/background.h"

#include <utility>

namespace fg {

Background::Background() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Background::cancel()
{
    submit(nullptr);
}

void Background::submit(Request request)
{
    busy_ = request != nullptr;
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(request);
    ++newest_;
    requested_.notify_one();
}

void Background::serve(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    while (requested_.wait(lock, stop, [this] { return waiting_ != nullptr; }) && !stop.stop_requested()) {
        const Request request = std::exchange(waiting_, nullptr);
        const std::uint64_t number = newest_;
        lock.unlock();
        QMetaObject::invokeMethod(this, [this, number, answer = answerTo(request)] { deliver(number, answer); });
        lock.lock();
    }
}

Background::Answer Background::answerTo(const Request& request)
{
    try {
        return request();
    } catch (const std::exception& error) {
        return [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
    }
}

void Background::deliver(std::uint64_t number, const Answer& answer)
{
    // Only this thread writes `newest_`, so it needs no lock to read it.
    if (number == newest_) {
        busy_ = false;
        answer();
    }
}

} // namespace fg
