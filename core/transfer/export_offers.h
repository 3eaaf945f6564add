#pragma once

#include "core/transfer/export.h"

namespace fg {

/// What there is to choose from, for someone who is about to export.
struct ExportOffers {
    /// A mix has one for each stream.
    struct Entry {
        RunId id = 0;
        std::string candidate;
        std::string workload;
        std::string scale;
        /// "5 · Array B · training · slice · repeat 2 · imported".
        std::string label;
    };
    std::vector<Entry> runs;
    /// As freeExportNames() gives them.
    std::vector<std::filesystem::path> names;
};

/// Throws BadInput, also for an evaluation without runs.
ExportOffers readExportOffers(const std::filesystem::path& evaluation);
/// For each of exportFormats(), a name beside the evaluation that no file has.
std::vector<std::filesystem::path> freeExportNames(const std::filesystem::path& evaluation);

} // namespace fg
