#pragma once

#include "app/cli/json_parts.h"
#include "core/analysis/decision/scorecard.h"

namespace fg {

/// A row for each requirement and candidate, the same for `compare` and `decide`.
Json requirementsJson(const Scorecard& card);

} // namespace fg
