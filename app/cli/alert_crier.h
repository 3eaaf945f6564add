#pragma once

#include "core/conduct/conduct.h"

#include <atomic>
#include <thread>

namespace fg {

/// Tells of alerts while a plan runs, each once for a workload on a candidate. It reads the evaluation on a thread of
/// its own, so that it holds up no run.
class AlertCrier {
public:
    /// Adds itself to the conduct's `onStatus`, and speaks through its `onNotice`, which must suit any thread.
    AlertCrier(const std::filesystem::path& evaluation, Conduct& conduct);

private:
    std::atomic<RunId> run_ = 0;
    std::jthread thread_;
};

} // namespace fg
