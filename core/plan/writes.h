#pragma once

#include "core/plan/plan.h"

namespace fg {

/// What a whole plan writes to each candidate, which wears a drive that is on loan.
struct Writes {
    /// Datasets, preconditioning, and the first checkpoint of each run that saves.
    Bytes atLeast;
    /// How long workloads write besides. How much that is depends on the storage.
    Duration writing{};
};

Writes writesOf(const Plan& plan);

} // namespace fg
