#pragma once

#include "core/record/run.h"
#include "core/settings/toml_literal.h"

namespace fg {

/// Its kind and the settings that are not at their defaults, as a plan writes them: `block_size = "64KiB"`. They give
/// the stream's fingerprint again, unless it was shrunk: its sizes are then as divided, and `shrink` is left out.
std::vector<std::string> settingLines(const Stream& stream);

} // namespace fg
