#pragma once

#include "core/record/run.h"

namespace fg {

/// What the run's workload did, in a sentence or two for someone who has not seen the plan.
std::string descriptionOf(const Run& run);

} // namespace fg
