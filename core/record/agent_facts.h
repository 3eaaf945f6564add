#pragma once

namespace fg::fact {

/// Which of the two agents ran on the node.
inline constexpr const char* agentBuild = "agent.build";
inline constexpr const char* staticAgent = "static";
inline constexpr const char* dynamicAgent = "dynamic";

} // namespace fg::fact
