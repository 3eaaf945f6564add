#pragma once

#include "core/analysis/decision/scorecard.h"

namespace fg {

/// Who meets every requirement, and then what the others lack. The scorecard has lines.
std::vector<std::string> findingsOn(const Scorecard& card);

} // namespace fg
