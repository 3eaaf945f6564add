#include "core/remote/connector.h"

#include "core/record/agent_facts.h"
#include "core/remote/agent_name.h"
#include "core/remote/launch.h"
#include "core/remote/launchers.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg::remote {
namespace {

bool isFromDynamicAgent(const Facts& facts)
{
    const auto build = facts.find(fact::agentBuild);
    return build != facts.end() && build->second == fact::dynamicAgent;
}

/// An agent gives up its name at once, and closes its link when it has removed its scratch.
void dismiss(Link link, const Deadline& deadline)
{
    link.send(wire::FrameWriter().frame(wire::Request(wire::Quit{.tidy = true})));
    link.awaitEnd(deadline);
}

} // namespace

Connector::Connector(FleetOptions options, std::stop_token stop)
    : options_(std::move(options)),
      stop_(std::move(stop)),
      static_(loadAgents(options_.agentProgram, false)),
      dynamic_(options_.dynamicOn.empty() ? AgentBuilds() : loadAgents(options_.agentProgram, true)),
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
        return startLocally(agentsFor(host), session);
    }
    const auto reach = options_.reach.find(host);
    if (reach == options_.reach.end() || reach->second.by == Reach::By::Ssh) {
        return startOverSsh(host, session, onWaiting);
    }
    const auto shellOn = [&](const std::string& via) { return ssh_.startVia(via, shellCommand, host); };
    return startByLauncher(
        reach->second, host,
        {.options = &options_, .agents = &agentsFor(host), .session = session, .stop = stop_, .shellOn = shellOn});
}

std::pair<Link, Facts> Connector::meet(const std::string& host, const OnWaiting& onWaiting)
{
    for (int attempt = 0; attempt < 2; ++attempt) {
        Link link = connect(host, onWaiting);
        Facts facts = link.awaitGreeting({options_.loginTimeout, stop_});
        if (!agentsFor(host).dynamic || isFromDynamicAgent(facts)) {
            return {std::move(link), std::move(facts)};
        }
        dismiss(std::move(link), {options_.loginTimeout, stop_});
    }
    throw Error(fmt::format("the static agent answers in place of {}. Build or install feedgauge again.",
                            dynamic_.images.front().program.string()));
}

const AgentBuilds& Connector::agentsFor(const std::string& host) const
{
    return options_.dynamicOn.contains(host) ? dynamic_ : static_;
}

Link Connector::startLocally(const AgentBuilds& agents, const std::string& session) const
{
    if (agents.dynamic) {
        std::unique_ptr<Transport> shell = startProcess({"/bin/sh"});
        const std::string received = launchInPlace(*shell, agents, session, {options_.loginTimeout, stop_});
        return Link(std::move(shell), received);
    }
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
        launchAgent(*shell, agentsFor(host), session, options_.removeAgents, {options_.loginTimeout, stop_});
    return Link(std::move(shell), received);
}

} // namespace fg::remote
