#pragma once

#include "core/analysis/decision/procurement.h"

namespace fg {

struct Snapshot;

/// What a candidate's complete runs found of the system that was tested. Always the same items, blank where unknown.
std::vector<BriefAnswer> testedSystemOf(const Snapshot& snapshot, const std::string& candidate);

} // namespace fg
