#pragma once

#include "core/measure/quantity.h"

#include <cstddef>
#include <string>

namespace fg {

/// A run that a plan has still to make.
struct QueuedRun {
    /// "small reads · rack · Vendor A · repeat 2".
    std::string label;
    std::string candidate;
    /// As comparisons are listed: "small reads", "small reads, by queue_depth", "loader, search".
    std::string workload;
    std::string scale;
    std::size_t nodes = 0;
    std::string fingerprint;
    int repeat = 1;
    /// Warm-up and measuring.
    Duration length{};
};

} // namespace fg
