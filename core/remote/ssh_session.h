#pragma once

#include "core/measure/error.h"
#include "core/remote/child.h"
#include "core/remote/fleet.h"
#include "core/remote/ssh_config.h"

namespace fg::remote {

/// The server closed the connection before the handshake was done, as a busy sshd does at random.
class Dropped : public Error {
public:
    using Error::Error;
};

class Gateway;

/// Told `true` when a wait for a node's first word begins, and `false` when that word has come. It may be empty.
using OnWaiting = std::function<void(bool waiting)>;

/// A connection to one host's sshd. Calls on it block, each for at most the login timeout, and fail at once when the
/// user stops the work.
class SshSession : Immovable {
public:
    /// Only reads the ssh config.
    SshSession(const Hop& hop, const FleetOptions& options, const std::stop_token& stop);

    /// Exchanges keys, but checks nothing. `bastion` is the login to the route's bastion, if it has one.
    void connect(std::shared_ptr<Gateway> bastion, Duration timeout, const OnWaiting& onWaiting);
    [[nodiscard]] bool isUp() const;

    [[nodiscard]] ssh_session get() const { return session_.get(); }
    /// As the plan has it.
    [[nodiscard]] const std::string& host() const { return host_; }
    [[nodiscard]] const Route& route() const { return route_; }
    [[nodiscard]] std::string option(ssh_options_e which) const { return optionOf(get(), which); }
    [[nodiscard]] std::string failure() const { return failureOf(get()); }
    [[nodiscard]] const std::string& commandToTry() const { return route_.commandToTry; }

    /// Carries one of libssh's ssh_userauth calls through, and gives its result. Left to block, such a call would wait
    /// out its timeout after the server has said goodbye.
    int complete(const std::function<int()>& call) const;

    /// From now on no call blocks, and a stop leaves the connection open, so that the agent can still be told.
    void stopBlocking();

private:
    Descriptor openSocket(const Deadline& deadline);
    Descriptor openProxy();
    void shakeHands(Descriptor socket, Duration timeout, OnWaiting onWaiting);
    void setTimeout(Duration timeout) const;

    std::string host_;
    Deadline patience_;
    std::unique_ptr<Child> proxy_;
    std::shared_ptr<Gateway> bastion_;
    std::unique_ptr<ssh_session_struct, void (*)(ssh_session)> session_;
    Route route_;
    /// A copy, as libssh may close its own at any time.
    Descriptor socket_;
    std::optional<std::stop_callback<std::function<void()>>> interrupter_;
};

/// Takes back callbacks that are about to go out of scope.
void clearCallbacks(ssh_session session);

} // namespace fg::remote
