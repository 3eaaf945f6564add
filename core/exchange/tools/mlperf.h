#pragma once

#include "core/exchange/foreign.h"
#include "core/exchange/json_value.h"

#include <filesystem>

namespace fg::tools {

/// What DLIO's summary.json holds: training, or a checkpoint's save and its restore. None after it only made data.
std::vector<ForeignRun> runsOfSummary(const JsonValue& summary, const std::filesystem::path& path);

/// "unet3d-h100", from the nearest part of the path that names a model. Empty if none does.
std::string modelInPath(const std::filesystem::path& path, bool isCheckpoint);

} // namespace fg::tools
