#pragma once

#include "core/plan/schedule.h"

namespace fg {

struct Remainder {
    /// How many of the plan's runs the evaluation has.
    std::size_t held = 0;
    std::vector<PlannedRun> runs;
};

/// The plan's runs, in order, for which the evaluation has no complete, unexcluded run with the same candidate, path,
/// fingerprint, nodes and repeat. One stored run stands for one planned run. A search has as many as it may yet need.
/// The evaluation need not exist.
Remainder remainderOf(const Plan& plan, const std::filesystem::path& evaluation);

} // namespace fg
