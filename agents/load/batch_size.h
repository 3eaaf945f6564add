#pragma once

#include "core/measure/quantity.h"

#include <algorithm>

namespace fg {

/// How many requests a worker sends with one system call. Batches save CPU, but while one is filled and submitted its
/// own requests wait, and others that complete go unseen. So it may take only a small part of the storage's latency.
class BatchSize {
public:
    explicit BatchSize(std::size_t most) : most_(most) {}

    [[nodiscard]] std::size_t get() const { return size_; }

    /// Follows falls at once and rises slowly, so that a tail does not pass for the usual latency.
    void sawLatency(Duration latency)
    {
        usual_ += latency < usual_ ? (latency - usual_) / 2 : (std::min(latency, 2 * usual_) - usual_) / 8 + 1ns;
    }

    /// `servedAtOnce`: all of the batch was complete when the call returned, so memory served it, and no device.
    void sent(std::size_t count, Duration took, bool servedAtOnce)
    {
        const Duration allowed = servedAtOnce ? fromMemory : usual_ / partOfLatency;
        if (took > allowed) {
            size_ = std::max<std::size_t>(count * allowed / took, 1);
        } else if (count == size_) {
            size_ = std::min(took < allowed / 2 ? 2 * size_ : size_ + 1, most_);
        }
    }

private:
    static constexpr Duration fromMemory = 100us;
    static constexpr int partOfLatency = 32;

    std::size_t most_;
    std::size_t size_ = 1;
    Duration usual_ = 20us;
};

} // namespace fg
