#pragma once

#include "core/analysis/thresholds.h"
#include "core/record/run.h"

// What is meant for file systems, and is not asked of a bucket.
namespace fg {

/// Why a bucket cannot run what this run did, with all that ran beside it, as sentences. Empty if it can.
std::string obstacleToBuckets(Run run);

/// Those that hold for this run. The default limits on latency suit flash, so a bucket has only limits that differ.
Thresholds thresholdsFor(const Run& run, Thresholds thresholds);

} // namespace fg
