#pragma once

#include "core/analysis/caveats/rules.h"

// Whether real GPUs kept the pace that the workload asks for.
namespace fg::caveat {

Message gpuShared(const Result& result);
Message stepsLate(const Result& result);

/// The share of the time in which training's GPUs neither computed nor stalled. It is in job.cpp.
double unaccountedShare(const Result& result, const WorkloadSettings& settings);

} // namespace fg::caveat
