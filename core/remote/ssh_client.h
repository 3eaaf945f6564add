#pragma once

#include "core/remote/gateway.h"
#include "core/remote/host_keys.h"

#include <set>

namespace fg::remote {

/// Starts commands on SSH hosts, and keeps the logins that nodes share. Any thread may call. Calls throw Error, without
/// the node's name, or Cancelled.
class SshClient : Immovable {
public:
    /// `options` outlives it.
    SshClient(const FleetOptions& options, std::stop_token stop);

    /// In a login of the node's own.
    std::unique_ptr<Transport> startOnNode(const std::string& node, const std::string& command,
                                           const OnWaiting& onWaiting);
    /// On `host` and for `node`, in a login that is shared with as many other nodes as the server allows.
    std::unique_ptr<Transport> startVia(const std::string& host, const std::string& command, const std::string& node);

private:
    struct SharedLogin {
        /// Held while logging in, so that all who ask meanwhile get the one outcome.
        std::mutex mutex;
        std::shared_ptr<Gateway> gateway;
        /// Why the last attempt failed, when, and the nodes that were told so.
        std::string failure;
        Duration failedAt{};
        std::set<std::string> told;

        /// With the mutex held. Null if it is time for another attempt.
        std::shared_ptr<Gateway> offerTo(const std::string& node);
    };
    /// Whom a login is made for, and how many bastions lie between.
    struct Errand {
        std::string node;
        int depth = 0;
    };

    std::unique_ptr<SshSession> logInTo(const Hop& hop, const Errand& errand, const OnWaiting& onWaiting);
    std::unique_ptr<SshSession> reach(const Hop& hop, const Errand& errand, const OnWaiting& onWaiting);
    std::shared_ptr<Gateway> bastionOf(const SshSession& session, const Errand& errand);
    /// `number` tells several logins to one host apart.
    std::shared_ptr<Gateway> share(const Hop& hop, std::size_t number, std::string_view role, const Errand& errand);

    const FleetOptions* options_;
    std::stop_token stop_;
    Credentials credentials_;
    HostKeys hostKeys_;
    std::mutex mutex_;
    std::map<std::pair<Hop, std::size_t>, SharedLogin> shared_;
};

} // namespace fg::remote
