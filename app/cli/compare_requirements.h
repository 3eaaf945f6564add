#pragma once

#include "core/analysis/decision/scorecard.h"

namespace fg {

/// Empty without requirements.
std::string requirementsText(const Scorecard& card);

} // namespace fg
