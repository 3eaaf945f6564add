#pragma once

#include "core/conduct/measuring.h"
#include "core/plan/schedule.h"

namespace fg {

/// If the agents hold a run that an earlier workbench left unfinished, and it is one of `toDo`, completes it under its
/// own number and gives its outcome. Whatever else they were left with is ended. It must come before any request to
/// them. `plan` is the cluster's, and is left as it was.
std::optional<RunOutcome> takeOver(Cluster& cluster, Plan& plan, std::span<const PlannedRun> toDo, StoreWriter& store,
                                   const std::filesystem::path& evaluation, Tracker& tracker);

} // namespace fg
