#pragma once

#include "core/conduct/cluster.h"
#include "core/plan/schedule.h"

namespace fg {

inline constexpr std::string_view absentHostProblem =
    "it is to make the fault, and could not be reached. Reach it, or name another host in the scenario's inject.";

/// Its clock is still to be filled in.
wire::Inject orderFor(const PlannedFault& fault, std::uint64_t id);

/// Has the hosts of these runs' faults find out whether they could make them, and adds what stands in the way to the
/// findings. No command is run. Throws Cancelled.
void checkFaults(Cluster& cluster, std::span<const PlannedRun> runs, std::vector<Finding>& findings);

} // namespace fg
