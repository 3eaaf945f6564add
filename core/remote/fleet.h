#pragma once

#include "core/measure/immovable.h"
#include "core/remote/prompter.h"
#include "core/settings/reach.h"
#include "core/wire/messages.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <stop_token>

namespace fg {

struct Unreached {
    /// Its place among the fleet's hosts.
    std::size_t node = 0;
    std::string host;
    /// With the next step.
    std::string cause;
};

struct FleetOptions {
    /// This machine's static agent. The dynamic one, and those for other machines, lie beside it.
    std::filesystem::path agentProgram;
    /// In place of ~/.ssh/config.
    std::optional<std::filesystem::path> sshConfig;
    /// Null when nobody can be asked; an unknown host key is then refused.
    Prompter* prompter = nullptr;
    /// With a host's name, this names its agent, so the same session finds an agent that still lingers.
    std::string session;
    /// Remove the uploaded agents, of every version, from the nodes when the fleet ends.
    bool removeAgents = false;
    /// Told how many nodes are connected so far, on the thread that constructs the fleet.
    std::function<void(std::size_t connected)> onConnected;
    /// For a node to take the connection, and again for the SSH handshake.
    Duration connectTimeout = 15s;
    /// For each later step up to the agent's greeting. It allows for slow login scripts and for a second factor that
    /// is confirmed on a phone. Time at a prompt does not count.
    Duration loginTimeout = 60s;
    /// By host. The others are reached with the built-in SSH client.
    std::map<std::string, Reach, std::less<>> reach;
    /// Asked once, on the constructing thread, when some nodes are reached and some are not.
    std::function<bool(std::span<const Unreached>)> goOnWithout;
    /// For how long a link that is cut is tried again, while its agent goes on. With zero, the node is lost at once.
    Duration reconnectWithin{};
    /// Told, as the fleet ends, how many agents could not be told to quit, if any.
    std::function<void(std::size_t agents)> onLeftAlone;
    /// The hosts that need the dynamic agent. A static one that lingers there under this session is ended first.
    std::set<std::string, std::less<>> dynamicOn;
};

/// The link to a node is gone for good: it closed, fell silent or carried nonsense.
struct Lost {
    /// The cause and the next step, without the node's name.
    std::string message;
};

/// The link to a node is cut, or is back. No request and no report is lost by that, unless Lost follows.
struct LinkNews {
    bool up = false;
    /// Of a cut: for how long nothing had come when it was found.
    Duration silentFor{};
};

/// What an agent said of itself when the fleet first reached it.
struct Greeting {
    Facts facts;
    wire::Standing standing;
    /// On this machine's monotonic clock.
    Duration arrived{};
};

/// The session that finds any agent of this user that has lost its workbench.
inline constexpr std::string_view unattendedSession = "unattended";

struct NodeEvent {
    std::size_t node = 0;
    /// This machine's monotonic clock when the bytes were read.
    Duration arrived{};
    std::variant<wire::Report, Lost, LinkNews> what;
};

/// Running agents on a set of nodes. One thread serves all links, and keeps them alive with pings.
class Fleet : Immovable {
public:
    /// Connects to every host ("local" needs no SSH), starts its agent and waits for its greeting. Throws Error with
    /// a line "HOST: cause. Next step." for each node that failed, unless it is to go on without
    /// them, or Cancelled.
    Fleet(std::vector<std::string> hosts, const FleetOptions& options, const std::stop_token& stop);
    /// Tells every agent to quit, and waits a short time for them to go. One whose run was neither taken over nor ended
    /// stays.
    ~Fleet();

    [[nodiscard]] const std::string& host(std::size_t node) const;
    /// From the agent's greeting.
    [[nodiscard]] const Facts& facts(std::size_t node) const { return greeting(node).facts; }
    [[nodiscard]] const Greeting& greeting(std::size_t node) const;

    /// Has the agent send all that it reported of the run in its greeting, and go on with that. It must come before any
    /// request to the node, since the first ends what an earlier workbench left there.
    void takeOver(std::size_t node);
    /// Never blocks. A request to a lost node is dropped.
    void send(std::size_t node, const wire::Request& request);
    /// The next event, or none after `timeout`. Each node's come in order, and Lost is its last. The answers to the
    /// fleet's own heartbeats, which have `sent` zero, are not among them.
    std::optional<NodeEvent> next(Duration timeout);

private:
    class Links;
    std::unique_ptr<Links> links_;
};

} // namespace fg
