#pragma once

#include "core/analysis/result.h"

namespace fg {

/// The CPU time of a run's nodes, in seconds, for each 10⁹ bytes that it read and wrote. It is that of the whole
/// machines, since a transport's work is done in the kernel's own threads and interrupts, less what a GPU
/// engine spent on making and checking data. None unless every node's CPUs were sampled, and the run had its nodes to
/// itself and moved data.
std::optional<double> cpuSecondsPerGigabyte(const Result& result);
/// That of each repeat. Empty unless all have one.
std::vector<double> cpuSecondsPerGigabyte(std::span<const Result> repeats);
std::optional<double> meanCpuSecondsPerGigabyte(std::span<const Result> repeats);

/// "420 ms of CPU per GB".
std::string cpuCostText(double secondsPerGigabyte);

} // namespace fg
