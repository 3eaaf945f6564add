#pragma once

#include "core/record/run.h"
#include "core/store/sqlite.h"

namespace fg {

/// The run's candidate must be in the evaluation. Without `id`, it gets the next number.
RunId insertRun(Database& database, const Run& run, std::int64_t plan, std::optional<RunId> id = {});
/// Its exclusion and its notes stay, for the run that takes its number.
void deleteRun(Database& database, RunId run);
/// In the order in which they started, with their states as stored.
std::vector<Run> selectRuns(Database& database, const std::map<RunId, std::string>& exclusions,
                            std::optional<RunId> only = {});

} // namespace fg
