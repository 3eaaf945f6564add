#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <algorithm>
#include <array>
#include <optional>

namespace fg {

/// Tells the host's time of a GPU's marks. CUDA gives only the time between two marks of one GPU, as a float of
/// milliseconds, which after a day moves in steps of 8 ms; and the GPU's clock drifts. So marks are read against an
/// anchor that is renewed every second, and each anchor is kept between the host's readings before and after it.
template <typename Queue, typename Mark, Duration (*HostClock)() = monotonicNow>
class EventClock : Immovable {
public:
    /// This alone waits for the GPU.
    EventClock()
    {
        anchors_[current_].record(queue_);
        // The first anchor has only a lower bound, which each further one can raise.
        for (int round = 0; round < 8; ++round) {
            recordNext();
            next().await();
            adoptNext();
        }
    }

    /// Of a mark that has passed.
    [[nodiscard]] Duration timeOf(const Mark& mark) const { return anchoredAt_ + mark.since(anchors_[current_]); }

    /// Call before reading marks.
    void keepUp()
    {
        if (!recordedAt_ && HostClock() - anchoredAt_ >= anchorLife) {
            recordNext();
            while (!next().passed() && HostClock() - *recordedAt_ < longestSpin) {
            }
        }
        if (recordedAt_ && next().passed()) {
            adoptNext();
        }
    }

private:
    static constexpr Duration anchorLife = 1s;
    /// An idle queue passes a mark within microseconds, and the sooner we see that, the closer are the bounds.
    static constexpr Duration longestSpin = 50us;

    [[nodiscard]] const Mark& next() const { return anchors_[1 - current_]; }

    void recordNext()
    {
        recordedAt_ = HostClock();
        next().record(queue_);
    }

    void adoptNext()
    {
        anchoredAt_ = std::clamp(timeOf(next()), *recordedAt_, HostClock());
        current_ = 1 - current_;
        recordedAt_.reset();
    }

    std::array<Mark, 2> anchors_;
    Queue queue_;
    std::size_t current_ = 0;
    Duration anchoredAt_ = HostClock();
    /// Of the next anchor, while it is on its way.
    std::optional<Duration> recordedAt_;
};

} // namespace fg
