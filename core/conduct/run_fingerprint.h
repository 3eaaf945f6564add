#pragma once

#include "core/plan/schedule.h"

#include <span>

namespace fg {

/// The workload's, but that a stream on one node has nobody to meet and so is the same whatever its `meet`. So are the
/// streams that are listed as `unlinked`.
std::string fingerprintOf(const Plan& plan, const PlannedRun& planned, std::span<const std::size_t> unlinked = {});
/// As if no stream had been linked.
std::string fingerprintAlone(const Plan& plan, const PlannedRun& planned);

} // namespace fg
