#include "core/remote/connector.h"

#include "core/measure/hash.h"
#include "core/remote/launch.h"
#include "core/remote/ssh_channel.h"
#include "core/remote/ssh_login.h"

#include <fmt/core.h>

#include <cerrno>
#include <thread>

namespace fg::remote {
namespace {

/// A random part of `longest`, so that connections that were dropped together do not return together.
void backOff(Duration longest, const std::stop_token& stop)
{
    const Deadline deadline(Duration(randomWord() % longest.count()), stop);
    while (!deadline.passed()) {
        std::this_thread::sleep_for(std::min<Duration>(stopCheck, deadline.at - monotonicNow()));
    }
}

} // namespace

Connector::Connector(FleetOptions options, std::stop_token stop)
    : options_(std::move(options)),
      stop_(std::move(stop)),
      agent_(loadAgent(options_.agentProgram)),
      credentials_(options_.prompter, stop_),
      hostKeys_(credentials_)
{
    // libssh takes a missing file for an empty one, and would go on to whatever the names mean without it.
    if (options_.sshConfig && ::access(options_.sshConfig->c_str(), R_OK) != 0) {
        throw BadInput(fmt::format("cannot read the ssh config {}: {}. Correct its path in the plan.",
                                   options_.sshConfig->string(), systemMessage(errno)));
    }
}

Link Connector::connect(const std::string& host)
{
    const std::string session = hashText(options_.session + '\n' + host);
    return host == "local" ? startLocally(session) : startOverSsh(host, session);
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

Link Connector::startOverSsh(const std::string& host, const std::string& session)
{
    std::unique_ptr<SshSession> ssh = reach(host);
    hostKeys_.verify(*ssh);
    logIn(*ssh, credentials_);
    std::unique_ptr<Transport> shell = startCommand(std::move(ssh), shellCommand);
    const std::string received =
        launchAgent(*shell, agent_, session, options_.removeAgents, {options_.loginTimeout, stop_});
    return Link(std::move(shell), received);
}

std::unique_ptr<SshSession> Connector::reach(const std::string& host) const
{
    const Deadline deadline(options_.connectTimeout, stop_);
    for (Duration pause = 100ms;; pause = std::min<Duration>(pause * 2, 2s)) {
        try {
            return std::make_unique<SshSession>(host, options_, stop_);
        } catch (const Dropped&) {
            // Beyond its MaxStartups, sshd drops connections that have not yet logged in.
            if (deadline.passed()) {
                throw;
            }
        }
        backOff(pause, stop_);
    }
}

} // namespace fg::remote
