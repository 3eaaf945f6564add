#pragma once

#include "core/analysis/staging.h"

#include <filesystem>

namespace fg {

struct StagingRow {
    std::string workload;
    std::string scale;
    std::string candidate;
    bool simulated = false;
    Staging staging;
};

/// One for each candidate's complete runs of each workload that stages. Throws BadInput or Error.
std::vector<StagingRow> readStaging(const std::filesystem::path& evaluation);

} // namespace fg
