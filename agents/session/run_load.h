#pragma once

#include "agents/load/crew.h"
#include "agents/session/task.h"

namespace fg {

/// What preparing has made ready.
struct Site {
    std::string engine;
    /// Null for a workload without one, and for the null engine.
    const Dataset* dataset = nullptr;
    Areas areas{};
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
