#pragma once

#include "core/analysis/gds.h"

namespace fg {

/// What the engine `cufile` proved by its own counters on one node, in words. The agent holds `require_direct` to the
/// same rule.
GdsFinding cufileProofOf(const std::string& host, const Interval& totals);

} // namespace fg
