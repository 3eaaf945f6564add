#pragma once

#include "app/cli/json_parts.h"
#include "core/query/staging.h"

namespace fg {

/// A table with its heading and note. Empty without rows.
std::string stagingText(std::span<const StagingRow> rows);
Json stagingJson(const StagingRow& row);

} // namespace fg
