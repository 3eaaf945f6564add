#pragma once

#include "core/measure/error.h"
#include "core/wire/messages.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace fg {

/// Takes the workbench's word to a task that has paused for it.
class Mailbox {
public:
    void put(wire::Proceed word)
    {
        const std::scoped_lock lock(mutex_);
        word_ = std::move(word);
        changed_.notify_all();
    }

    /// Throws Cancelled after a stop.
    wire::Proceed take(const std::stop_token& stop)
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, stop, [this] { return word_.has_value(); });
        std::optional<wire::Proceed> word = std::exchange(word_, std::nullopt);
        if (!word) {
            throw Cancelled();
        }
        return std::move(*word);
    }

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<wire::Proceed> word_;
};

} // namespace fg
