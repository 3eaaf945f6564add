#pragma once

#include "core/analysis/result.h"

namespace fg {

/// The CPU time of a run's nodes, in seconds, for each 10⁹ bytes that it read and wrote. It is that of the whole
/// machines, since a transport's work is done in the kernel's own threads and interrupts. None unless every node's
/// CPUs were sampled, and the run had its nodes to itself and moved data.
std::optional<double> cpuSecondsPerGigabyte(const Result& result);

/// "420 ms of CPU per GB".
std::string cpuCostText(double secondsPerGigabyte);

} // namespace fg
