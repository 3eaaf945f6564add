#include "app/window/replay/playback.h"

#include <algorithm>

namespace fg {
namespace {

constexpr double slack = 1e-6;

} // namespace

Playback::Playback(TimeCursor& cursor) : cursor_(&cursor)
{
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Playback::advance);
    connect(cursor_, &TimeCursor::sought, this, &Playback::seek);
    connect(cursor_, &TimeCursor::windowChanged, this, [this] {
        const Band window = cursor_->window();
        if (const std::optional<double> at = cursor_->playhead(); at && (*at < window.from || *at > window.to)) {
            stop();
        }
    });
}

void Playback::setRecording(std::vector<double> moments, std::vector<Event> events)
{
    moments_ = std::move(moments);
    events_ = std::move(events);
    reached_.reset();
    emit changed();
}

void Playback::toggle()
{
    if (playing()) {
        pause();
        return;
    }
    const Band window = cursor_->window();
    const double at = cursor_->playhead().value_or(window.to);
    seek(at >= window.to - slack ? window.from : at);
    sinceFrame_.start();
    timer_.start();
    emit changed();
}

void Playback::pause()
{
    timer_.stop();
    emit changed();
}

void Playback::stop()
{
    reached_.reset();
    cursor_->setPlayhead(std::nullopt);
    cursor_->clear();
    pause();
}

void Playback::advance()
{
    // By the clock and not by frames, but a laptop that slept must not skip to the end.
    const double elapsed = std::min(static_cast<double>(sinceFrame_.nsecsElapsed()) / 1e9, 0.5);
    sinceFrame_.start();
    const double at = cursor_->playhead().value_or(0);
    if (at >= cursor_->window().to) {
        stop();
    } else {
        cursor_->setPlayhead(std::min(at + (elapsed * speed_), cursor_->window().to));
    }
}

void Playback::seek(double time)
{
    time = std::clamp(time, cursor_->extent().from, cursor_->extent().to);
    cursor_->setPlayhead(time);
    if (time < cursor_->window().from || time > cursor_->window().to) {
        cursor_->select(std::nullopt);
    }
    if (std::exchange(reached_, std::nullopt)) {
        emit changed();
    }
}

void Playback::step(int ticks)
{
    if (moments_.empty()) {
        return;
    }
    pause();
    const std::optional<double> at = cursor_->playhead();
    const std::ptrdiff_t now = at ? std::ranges::lower_bound(moments_, *at - slack) - moments_.begin()
                                  : std::ranges::upper_bound(moments_, cursor_->window().from) - moments_.begin() - 1;
    seek(moments_.at(std::clamp<std::ptrdiff_t>(now + ticks, 0, std::ssize(moments_) - 1)));
}

void Playback::jumpTo(const Event& event)
{
    seek(event.time);
    reached_ = event;
    pause();
}

void Playback::jumpToNextEvent(bool forwards)
{
    const std::optional<double> at = cursor_->playhead();
    if (forwards) {
        const double after = at ? *at + slack : cursor_->window().from - slack;
        if (const auto next = std::ranges::upper_bound(events_, after, {}, &Event::time); next != events_.end()) {
            jumpTo(*next);
        }
    } else {
        const double before = at.value_or(cursor_->window().to) - slack;
        if (const auto next = std::ranges::lower_bound(events_, before, {}, &Event::time); next != events_.begin()) {
            jumpTo(*(next - 1));
        }
    }
}

void Playback::setSpeed(double speed)
{
    speed_ = speed;
    emit changed();
}

void Playback::changeSpeed(int steps)
{
    const std::ptrdiff_t now = std::ranges::lower_bound(speeds, speed_) - speeds.begin();
    setSpeed(speeds.at(std::clamp<std::ptrdiff_t>(now + steps, 0, std::ssize(speeds) - 1)));
}

} // namespace fg
