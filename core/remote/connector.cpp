#include "core/remote/connector.h"

#include "core/remote/agent_name.h"
#include "core/remote/launch.h"
#include "core/remote/launchers.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg::remote {

Connector::Connector(FleetOptions options, std::stop_token stop)
    : options_(std::move(options)),
      stop_(std::move(stop)),
      agent_(loadAgent(options_.agentProgram)),
      ssh_(options_, stop_)
{
    // libssh takes a missing file for an empty one, and would go on to whatever the names mean without it.
    if (options_.sshConfig && ::access(options_.sshConfig->c_str(), R_OK) != 0) {
        throw BadInput(fmt::format("cannot read the ssh config {}: {}. Correct its path in the plan.",
                                   options_.sshConfig->string(), systemMessage(errno)));
    }
}

Link Connector::connect(const std::string& host, const OnWaiting& onWaiting)
{
    const std::string session = agentName(options_.session, host);
    if (host == "local") {
        return startLocally(session);
    }
    const auto reach = options_.reach.find(host);
    if (reach == options_.reach.end() || reach->second.by == Reach::By::Ssh) {
        return startOverSsh(host, session, onWaiting);
    }
    const auto shellOn = [&](const std::string& via) { return ssh_.startVia(via, shellCommand, host); };
    return startByLauncher(
        reach->second, host,
        {.options = &options_, .agent = &agent_, .session = session, .stop = stop_, .shellOn = shellOn});
}

Link Connector::startLocally(const std::string& session) const
{
    try {
        return Link(startProcess({std::filesystem::absolute(options_.agentProgram), "relay", session}));
    } catch (const Error& error) {
        throw Error(fmt::format("cannot start {}: {}. Build or install feedgauge again.",
                                options_.agentProgram.string(), error.what()));
    }
}

Link Connector::startOverSsh(const std::string& host, const std::string& session, const OnWaiting& onWaiting)
{
    std::unique_ptr<Transport> shell = ssh_.startOnNode(host, shellCommand, onWaiting);
    const std::string received =
        launchAgent(*shell, agent_, session, options_.removeAgents, {options_.loginTimeout, stop_});
    return Link(std::move(shell), received);
}

} // namespace fg::remote
