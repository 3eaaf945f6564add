#pragma once

#include "core/record/run.h"

namespace fg {

/// The name under which one stream's fact is stored.
std::string factOfStream(std::uint32_t stream, std::string_view name);
/// One stream's facts about a node, under the names that they are stored by. The first stream's keep theirs.
Facts factsOfStream(std::uint32_t stream, const Facts& facts);

/// The nodes that ran a stream, as indexes into those of the run as it is stored.
std::vector<std::size_t> nodesOfStream(const Run& run, std::uint32_t stream);

/// Each run of a mix becomes one for each of its streams, led by that stream with its nodes and their facts, so that
/// each workload is matched, compared and drawn like any other. They keep the run's id. StoreReader counts a
/// stream's nodes as they stand here.
std::vector<Run> splitMixes(std::vector<Run> runs);

} // namespace fg
