#pragma once

#include "agents/loaded/nvml/nvml_abi.h"

#include <string>

namespace fg::nvml {

/// Loads and starts NVML once for the agent's life, as that takes seconds without persistence mode. Throws Error, and
/// then tries again at the next call.
const Functions& started();

/// Whether what has started is the tests' imitation.
bool isStandIn();

/// NVML's own words.
std::string wordsFor(Answer answer);

} // namespace fg::nvml
