#pragma once

#include "agents/load/crew.h"
#include "agents/session/task.h"

namespace fg {

/// Measures the client's ceiling, sets up the workers, answers Ready, and returns when the run is over and nothing
/// is in flight.
void runLoad(const wire::Prepare& request, const WorkloadSettings& settings, const Workloads& workloads,
             const CrewOrders& orders, Facts facts, const std::shared_ptr<Post>& post, Task& task);

} // namespace fg
