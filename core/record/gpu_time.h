#pragma once

#include "core/record/interval.h"

namespace fg {

/// Real GPUs count under names of their own, so that nothing which reads the emulated ones' counters, such as the SQL
/// view `emulated_stall`, can take a measurement for a model's figure.
inline constexpr std::string_view realGpuBusyCounter = "gpu.measured_busy_ns";
inline constexpr std::string_view realGpuStallCounter = "gpu.measured_stall_ns";

/// The names under which this interval has its GPUs' time.
inline std::string_view busyCounterIn(const Interval& interval)
{
    return interval.counters.contains(realGpuBusyCounter) ? realGpuBusyCounter : gpuBusyCounter;
}
inline std::string_view stallCounterIn(const Interval& interval)
{
    return interval.counters.contains(realGpuBusyCounter) ? realGpuStallCounter : gpuStallCounter;
}

} // namespace fg
