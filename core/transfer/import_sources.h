#pragma once

#include "core/record/run.h"

#include <filesystem>

namespace fg {

/// Writes the files that a run was imported from into a folder, byte for byte, and returns their paths. Without a run:
/// all that the evaluation keeps. It makes the folder, and writes over nothing. Throws BadInput or Error.
std::vector<std::filesystem::path> saveKeptSources(const std::filesystem::path& evaluation, std::optional<RunId> run,
                                                   const std::filesystem::path& folder);

} // namespace fg
