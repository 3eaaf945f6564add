#pragma once

#include "core/measure/quantity.h"

#include <utility>

namespace fg {

/// Notices when a loop that turns many times a second did not, as when this process is suspended, starved of CPU or
/// held up by its terminal. That time must not count against the nodes that the loop waits for.
class StallWatch {
public:
    /// The time since the last call if that was long ago, or zero.
    Duration take()
    {
        const Duration now = monotonicNow();
        const Duration gap = now - std::exchange(last_, now);
        return gap > 1s ? gap : 0ns;
    }

private:
    Duration last_ = monotonicNow();
};

} // namespace fg
