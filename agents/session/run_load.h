#pragma once

#include "agents/data/dataset.h"
#include "agents/session/task.h"

namespace fg {

/// Where a run's workers may run.
struct Pinning {
    /// Empty for anywhere.
    std::vector<unsigned> cpus;
    /// Each worker takes one of them, in turn. Otherwise all share all.
    bool oneEach = false;
};

/// What preparing has made ready.
struct Site {
    std::string engine;
    /// Null for the null engine.
    const Dataset* dataset = nullptr;
    /// Whether the kernel takes a request without waiting for the storage, as with a local file system or a device.
    bool submitsWithoutBlocking = false;
    Pinning pinning;
    Facts facts;
};

/// Measures the client's ceiling, sets up the workers, answers Ready, and returns when the run is over and nothing
/// is in flight.
void runLoad(const wire::Prepare& request, const WorkloadSettings& settings, const Workloads& workloads, Site site,
             Task& task);

} // namespace fg
