#pragma once

#include "core/measure/quantity.h"

#include <atomic>

namespace fg {

/// The CPU time that the probes' threads have used, in nanoseconds. It is no cost of the workload.
inline std::atomic<Duration::rep> cpuOfProbes = 0;

} // namespace fg
