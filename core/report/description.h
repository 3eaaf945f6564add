#pragma once

#include "core/record/run.h"

namespace fg {

/// What the run's workload did, in a sentence or two for someone who has not seen the plan.
std::string descriptionOf(const Run& run);

/// Its kind and the settings that are not at their defaults, as a plan writes them: `block_size = "64KiB"`.
std::vector<std::string> settingLines(const Run& run);
/// As TOML: a number or a switch as it is, and all else in quotes.
std::string literalOf(const std::string& value);

} // namespace fg
