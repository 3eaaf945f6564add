#pragma once

#include "core/analysis/job/fit.h"
#include "core/record/document.h"

#include <filesystem>

namespace fg {

/// What the window shows of the jobs that were watched.
struct JobSheet {
    /// Each with its title, the latest first.
    std::vector<std::pair<RunId, std::string>> jobs;
    /// The rest is of this one.
    RunId shown = 0;
    doc::Blocks blocks;
    std::optional<FittedWorkload> fitted;
    std::vector<std::pair<std::string, std::string>> networkKeys;
    bool anyRunning = false;
};

/// With the job that is wanted, or else the latest. Throws BadInput or Error.
JobSheet readJobSheet(const std::filesystem::path& evaluation, std::optional<RunId> wanted);

} // namespace fg
