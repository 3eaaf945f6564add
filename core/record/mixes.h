#pragma once

#include "core/record/run.h"

namespace fg {

/// One stream's facts about a node, under the names that they are stored by. The first stream's keep theirs.
Facts factsOfStream(std::uint32_t stream, const Facts& facts);

/// Each run of a mix becomes one for each of its streams, led by that stream and with its facts, so that each workload
/// is matched, compared and drawn like any other. They keep the run's id.
std::vector<Run> splitMixes(std::vector<Run> runs);

} // namespace fg
