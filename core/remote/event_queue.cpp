#include "core/remote/event_queue.h"

namespace fg::remote {
namespace {

/// Several seconds of intervals from a thousand nodes.
constexpr std::size_t capacity = 16 * mib;
constexpr std::size_t weightOfAnyEvent = kib;

} // namespace

void EventQueue::push(NodeEvent event, std::size_t size)
{
    {
        const std::scoped_lock lock(mutex_);
        entries_.push_back({.event = std::move(event), .weight = size + weightOfAnyEvent});
        weight_ += entries_.back().weight;
        full_ = full_ || weight_ >= capacity;
    }
    pushed_.notify_one();
}

std::optional<NodeEvent> EventQueue::pop(Duration timeout)
{
    std::unique_lock lock(mutex_);
    // The longest Duration would overflow when it is added to the clock.
    if (!pushed_.wait_for(lock, std::min(timeout, Duration::max() / 2), [this] { return !entries_.empty(); })) {
        return std::nullopt;
    }
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    weight_ -= entry.weight;
    if (full_ && weight_ < capacity / 2) {
        full_ = false;
        onRoom_();
    }
    return std::move(entry.event);
}

bool EventQueue::full() const
{
    const std::scoped_lock lock(mutex_);
    return full_;
}

} // namespace fg::remote
