#pragma once

#include "core/remote/fleet.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace fg::remote {

/// Events on their way from the links' thread to the fleet's user. It drops none: the producer stops reading while
/// it is full.
class EventQueue {
public:
    /// `onRoom` is called, on the consumer's thread, when the queue is full no more.
    explicit EventQueue(std::function<void()> onRoom) : onRoom_(std::move(onRoom)) {}

    /// `size` is what the event took on the wire.
    void push(NodeEvent event, std::size_t size);
    std::optional<NodeEvent> pop(Duration timeout);
    [[nodiscard]] bool full() const;

private:
    struct Entry {
        NodeEvent event;
        std::size_t weight;
    };

    std::function<void()> onRoom_;
    mutable std::mutex mutex_;
    std::condition_variable pushed_;
    std::deque<Entry> entries_;
    std::size_t weight_ = 0;
    bool full_ = false;
};

} // namespace fg::remote
