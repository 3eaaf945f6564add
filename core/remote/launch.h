#pragma once

#include "core/remote/agent_image.h"
#include "core/remote/transport.h"

namespace fg::remote {

/// The command for a transport that is to be given to `launchAgent`. It means the same in sh, csh and fish.
inline constexpr const char* shellCommand = "exec /bin/sh";

/// Has the shell at the other end find or install the agent, and start its relay. All of that takes a single login.
/// Gives what has already been read of the relay's output. With `removeAfter`, the shell removes all uploaded agents
/// once the relay has ended.
std::string launchAgent(Transport& shell, const AgentImage& agent, const std::string& session, bool removeAfter,
                        Deadline deadline);

} // namespace fg::remote
