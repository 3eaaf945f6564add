#pragma once

#include "core/decision/topics.h"
#include "core/record/run.h"

namespace fg {

/// As far as the audience may know them: a rival's are left out, like its claims.
std::vector<Run> importedRunsOf(const Grounds& grounds);

/// Other tools' results, set beside what was measured. No other topic rests on them.
Topic importedTopic(const Grounds& grounds);

} // namespace fg
