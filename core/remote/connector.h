#pragma once

#include "core/remote/agent_image.h"
#include "core/remote/link.h"
#include "core/remote/ssh_client.h"

namespace fg::remote {

/// Starts agents, each by the transport that its host needs. Any thread may call.
class Connector {
public:
    /// Throws Error for what would fail on every node alike.
    Connector(FleetOptions options, std::stop_token stop);

    /// Blocks until the agent's relay has been started. Throws Error, without the host's name, or Cancelled.
    /// It may be called again for a host whose link was lost, and then also replaces a lost login to its bastion.
    Link connect(const std::string& host, const OnWaiting& onWaiting = {});
    /// Connects for the first time, and waits for the greeting of an agent that can do the host's work.
    std::pair<Link, Facts> meet(const std::string& host, const OnWaiting& onWaiting);

private:
    [[nodiscard]] const AgentBuilds& agentsFor(const std::string& host) const;
    [[nodiscard]] Link startLocally(const AgentBuilds& agents, const std::string& session) const;
    Link startOverSsh(const std::string& host, const std::string& session, const OnWaiting& onWaiting);

    FleetOptions options_;
    std::stop_token stop_;
    AgentBuilds static_;
    /// Without images unless a host needs it.
    AgentBuilds dynamic_;
    SshClient ssh_;
};

} // namespace fg::remote
