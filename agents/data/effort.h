#pragma once

#include "core/measure/error.h"
#include "core/measure/quantity.h"

#include <atomic>
#include <functional>
#include <stop_token>

namespace fg {

/// Long work's link to whoever waits for it: progress goes out, and a stop comes in. Any thread may use it.
class Effort {
public:
    /// `activity` must be a literal.
    void begin(const char* activity, Bytes total = {})
    {
        done_ = 0;
        total_ = total.count;
        activity_ = activity;
    }
    /// Throws Cancelled after a stop.
    void advance(Bytes more)
    {
        done_ += more.count;
        ++steps_;
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
    }
    void stop() { stop_.request_stop(); }

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }
    [[nodiscard]] const char* activity() const { return activity_; }
    [[nodiscard]] Bytes done() const { return Bytes{done_}; }
    [[nodiscard]] Bytes total() const { return Bytes{total_}; }
    /// Rises whenever the storage has answered.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    std::stop_source stop_;
    std::atomic<const char*> activity_ = "";
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<std::uint64_t> total_ = 0;
    std::atomic<std::uint64_t> steps_ = 0;
};

/// The size of the buffer that inParallel() lends.
inline constexpr std::size_t chunkSize = mib;

/// Does items 0 to `count` - 1 on several threads, lending each a buffer. The first exception ends it and is rethrown.
void inParallel(std::uint64_t count, const std::function<void(std::uint64_t item, char* buffer)>& work);

} // namespace fg
