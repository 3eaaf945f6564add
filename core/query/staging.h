#pragma once

#include "core/analysis/staging.h"

#include <filesystem>

namespace fg {

struct Snapshot;

/// Set against the evaluation's runs without staging, if it has any. None unless these runs were staged.
std::optional<Staging> stagingIn(const Snapshot& snapshot, const Standing& standing);
/// "after 2.00 epochs", "never" or "unknown".
std::string payoffText(const Staging& staging);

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
