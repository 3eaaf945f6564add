#pragma once

#include "core/exchange/trace/trace_file.h"

namespace fg {

/// What one of `nodes` replays, packed as core/settings/script.h says. `room` is from factsOn().
std::string scriptFor(const IoTrace& trace, std::size_t node, std::size_t nodes, const TraceFacts& room, bool direct);

} // namespace fg
