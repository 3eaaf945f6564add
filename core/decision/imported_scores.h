#pragma once

#include "core/record/run.h"

namespace fg {

/// IO500 scores a whole set of phases, so each of their runs has the same. Empty for any other run.
std::string importedScoresOf(const Run& run);

} // namespace fg
