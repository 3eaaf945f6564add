#pragma once

#include "core/measure/quantity.h"

#include <algorithm>

namespace fg {

/// A paced worker that has overslept must not send all that is overdue at once: the volley would queue in the storage,
/// which would be charged for it. So its workload runs on a clock that lags, and gains on the real one slowly, or at
/// once while nothing is in flight.
class CatchUp {
public:
    /// The time for the workload. `overdue` is when the workload had asked to be called, or never if it was the
    /// storage that kept the worker.
    RunTime timeAt(RunTime now, RunTime overdue)
    {
        if (lag_ > 0ns) {
            lag_ -= std::min(lag_, (now - last_) / gain);
        }
        if (overdue < now - lag_ - tolerance) {
            lag_ = now - overdue;
        }
        last_ = now;
        return now - lag_;
    }

    /// When to wake for what the workload wants at `time`.
    RunTime wakeFor(RunTime time, bool idle)
    {
        if (idle && lag_ > 0ns) {
            lag_ = std::clamp(last_ - time, 0ns, lag_);
        }
        return time + lag_;
    }

private:
    /// Lateness up to this is made good at once.
    static constexpr Duration tolerance = 1ms;
    static constexpr int gain = 8;

    Duration lag_{};
    RunTime last_{};
};

} // namespace fg
