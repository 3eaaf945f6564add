#pragma once

#include "core/analysis/decision/network.h"
#include "core/query/jobs.h"
#include "core/record/measured_stall.h"

namespace fg {

/// For `watch` and `profile`.
std::string jobsJson(std::span<const WatchedJob> jobs, const NetworkInputs& entered);
/// One entry of `results`, with the keys that scripts expect of every run.
std::string jobAsRunJson(const WatchedJob& job, std::span<const RankTrace> traces);

} // namespace fg
