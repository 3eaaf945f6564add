#pragma once

#include "core/analysis/verdict.h"
#include "core/record/imported.h"

namespace fg {

/// Figures that cannot all be true, and what the source itself gives as reasons for doubt.
std::vector<Caveat> caveatsOfImport(const Run& run);

} // namespace fg
