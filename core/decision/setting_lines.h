#pragma once

#include "core/record/run.h"

namespace fg {

/// Its kind and the settings that are not at their defaults, as a plan writes them: `block_size = "64KiB"`. They give
/// the stream's fingerprint again, unless it was shrunk: its sizes are then as divided, and `shrink` is left out.
std::vector<std::string> settingLines(const Stream& stream);

/// A setting's value as TOML: a number or a switch as it is, and all else in quotes.
std::string literalOf(const std::string& value);

} // namespace fg
