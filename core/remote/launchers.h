#pragma once

#include "core/remote/agent_image.h"
#include "core/remote/fleet.h"
#include "core/remote/link.h"

namespace fg::remote {

/// What a launcher borrows from the connector.
struct LaunchMeans {
    const FleetOptions* options = nullptr;
    const AgentBuilds* agents = nullptr;
    /// Names the node's agent.
    std::string session;
    std::stop_token stop;
    /// Runs `shellCommand` on an SSH host. Called only for a reach with `via`.
    std::function<std::unique_ptr<Transport>(const std::string& via)> shellOn;
};

/// Starts the agent's relay on `host` by another program than the built-in SSH client. Any thread may call. Throws
/// Error, without the host's name, or Cancelled.
Link startByLauncher(const Reach& reach, const std::string& host, const LaunchMeans& means);

} // namespace fg::remote
