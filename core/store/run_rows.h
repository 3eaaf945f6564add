#pragma once

#include "core/record/run.h"
#include "core/store/sqlite.h"

namespace fg {

/// The run's candidate must be in the evaluation.
RunId insertRun(Database& database, const Run& run, std::int64_t plan);
/// In the order in which they started, with their states as stored.
std::vector<Run> selectRuns(Database& database, const std::map<RunId, std::string>& exclusions,
                            std::optional<RunId> only = {});

} // namespace fg
