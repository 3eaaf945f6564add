#pragma once

#include "core/decision/fit.h"

namespace fg {

struct Snapshot;

/// The answer of each search, at the largest scale at which candidates can be compared.
std::vector<WorkloadFit> searchFitsIn(const Snapshot& snapshot);

} // namespace fg
