#pragma once

#include "agents/data/dataset.h"
#include "agents/load/load.h"

#include <functional>

namespace fg {

struct CrewOrders {
    std::string engine;
    /// Null for the null engine.
    const Dataset* dataset = nullptr;
    bool direct = true;
    bool submitsWithoutBlocking = false;
};

/// Gives each workload a thread, buffers and an engine; calls `onReady` with the engine's details once all wait for
/// the start; and returns when the run has ended and nothing is in flight. Throws Error if it never got ready.
void runCrew(const Workloads& workloads, Load& load, const CrewOrders& orders,
             const std::function<void(const std::string& engineDetail)>& onReady);

} // namespace fg
