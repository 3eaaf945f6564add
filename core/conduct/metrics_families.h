#pragma once

#include "core/conduct/metrics_page.h"

// People's dashboards and rules rest on these names, so none may change.
namespace fg::family {

inline constexpr MetricFamily buildInfo{"build_info", "Always 1. Its label gives the version."};
inline constexpr MetricFamily leftOut{"left_out_series", "Series of nodes that did not fit this page."};

inline constexpr MetricFamily runInfo{"run_info", "Always 1, while the run goes on. Its labels say what it is."};
inline constexpr MetricFamily measuring{"run_measuring", "1 in the measured time, 0 in warm-up and after the end."};
inline constexpr MetricFamily failed{"run_failed", "1 once the run has failed, else 0."};
inline constexpr MetricFamily tickAge{"tick_age_seconds", "At least how long ago all nodes last reported a new tick."};

inline constexpr MetricFamily measuredTime{"measured_seconds_total", "The time that the run's counters cover."};
inline constexpr MetricFamily operations{"operations_total", "Operations completed without error, after warm-up."};
inline constexpr MetricFamily bytes{"bytes_total", "Bytes moved, after warm-up."};
inline constexpr MetricFamily errors{"errors_total", "Operations that failed, after warm-up."};
inline constexpr MetricFamily latency{"latency_seconds", "Latency from when each operation was due, after warm-up."};
inline constexpr MetricFamily gpuBusy{"emulated_gpu_busy_seconds_total",
                                      "Time of emulated compute, summed over nodes."};
inline constexpr MetricFamily gpuStall{"emulated_gpu_stall_seconds_total",
                                       "Time of emulated stall, summed over nodes."};
inline constexpr MetricFamily realGpuBusy{"measured_gpu_busy_seconds_total",
                                          "Time that real GPUs computed, measured by CUDA, summed over nodes."};
inline constexpr MetricFamily realGpuStall{"measured_gpu_stall_seconds_total",
                                           "Time that real GPUs stalled, measured by CUDA, summed over nodes."};

inline constexpr MetricFamily stallRatio{"emulated_gpu_stall_ratio",
                                         "The share of stall in the latest second or tick."};
inline constexpr MetricFamily realStallRatio{"measured_gpu_stall_ratio",
                                             "The share of real GPUs' stall in the latest second or tick."};
inline constexpr MetricFamily inFlight{"in_flight_operations", "Operations in flight at the end of the latest tick."};
inline constexpr MetricFamily oldest{"oldest_operation_seconds", "The age of the oldest of those."};

/// Of the latest second, or tick if that is longer.
struct Recent {
    MetricFamily operations;
    MetricFamily bytes;
    MetricFamily p99;
};

inline constexpr Recent ofAllNodes{{"operations_per_second", "Operations in the latest second or tick."},
                                   {"bytes_per_second", "Bytes in the latest second or tick."},
                                   {"latency_p99_seconds", "The p99 of the latest second or tick, over all nodes."}};
inline constexpr Recent ofOneNode{{"node_operations_per_second", "A node's operations in the latest second or tick."},
                                  {"node_bytes_per_second", "A node's bytes in the latest second or tick."},
                                  {"node_latency_p99_seconds", "A node's p99 in the latest second or tick."}};

} // namespace fg::family
