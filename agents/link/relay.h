#pragma once

#include <string_view>

namespace fg {

/// Joins standard input and output to the session's agent, which it starts, detached, if none is there. Returns when
/// either side closes.
void relay(std::string_view session);

} // namespace fg
