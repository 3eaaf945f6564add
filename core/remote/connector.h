#pragma once

#include "core/remote/agent_image.h"
#include "core/remote/host_keys.h"
#include "core/remote/link.h"

namespace fg::remote {

/// Starts agents, each by the transport that its host needs. Any thread may call.
class Connector {
public:
    /// Throws Error for what would fail on every node alike.
    Connector(FleetOptions options, std::stop_token stop);

    /// Blocks until the agent's relay has been started. Throws Error, without the host's name, or Cancelled.
    Link connect(const std::string& host);

private:
    [[nodiscard]] Link startLocally(const std::string& session) const;
    Link startOverSsh(const std::string& host, const std::string& session);
    [[nodiscard]] std::unique_ptr<SshSession> reach(const std::string& host) const;

    FleetOptions options_;
    std::stop_token stop_;
    AgentImage agent_;
    Credentials credentials_;
    HostKeys hostKeys_;
};

} // namespace fg::remote
