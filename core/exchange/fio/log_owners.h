#pragma once

#include "core/exchange/fio/log_set.h"

namespace fg {

/// Gives each log to the run that wrote it, and adds a run for each set of logs that has none. `files` are those that
/// the runs' `sources` count, and hold the logs' files. Throws BadInput.
void placeLogs(std::vector<FioRun>& runs, std::span<const FioLog> logs, std::span<const SourceFile> files,
               std::vector<std::string>& notes);

} // namespace fg
