#pragma once

namespace fg::fact {

/// How many of the plan's nodes could not be reached, and were left out, when the run was made. Each node has it.
inline constexpr const char* nodesLeftOut = "plan.nodes_left_out";

} // namespace fg::fact
