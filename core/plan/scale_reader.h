#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// One value of a key that holds scales. The plan has its nodes and candidates.
Scale readScale(const Section& section, std::string_view key, std::string_view text, const Plan& plan);

/// Those of [run], or else those that differ in size.
std::vector<Scale> readScales(const Section& run, const Plan& plan);

/// Of the plan's scales, the last with the most nodes. The slice, if it has only "each".
Scale largestScale(const Plan& plan);

} // namespace fg
