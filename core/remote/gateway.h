#pragma once

#include "core/remote/ssh_session.h"
#include "core/remote/tunnel.h"

#include <atomic>
#include <thread>

namespace fg::remote {

/// One login that many nodes share, on a bastion or on a host that runs their launchers. It takes one thread however
/// many they are. Any thread may call. When the login is lost, every socket that it gave out closes.
class Gateway : public std::enable_shared_from_this<Gateway>, Immovable {
public:
    /// The session has logged in.
    explicit Gateway(std::unique_ptr<SshSession> session);

    [[nodiscard]] bool isUp() const { return up_; }
    /// What to say of a node that failed because this login was lost.
    [[nodiscard]] std::string loss() const;

    /// A socket that is joined to a port as the gateway sees it. Keep the gateway for as long. Throws Dropped if the
    /// login is lost meanwhile, and otherwise Error.
    Descriptor forward(const std::string& address, unsigned port, const Deadline& deadline);
    /// Runs `command` through the login shell. Null if this login has all the commands that sshd's MaxSessions allows.
    /// Throws as `forward` does.
    std::unique_ptr<Transport> run(const std::string& command, const Deadline& deadline);

private:
    struct Outcome {
        /// Empty if there was a refusal, or no answer in time.
        Descriptor socket;
        std::optional<Refusal> refusal;
    };
    Outcome open(TunnelOrder order, const Deadline& deadline);
    void serve(std::unique_ptr<SshSession> session, const std::stop_token& stop);
    std::vector<TunnelOrder> takeOrders();
    [[noreturn]] void explain(const Refusal& refusal, const std::string& address, unsigned port) const;

    std::string name_;
    std::string commandToTry_;
    Descriptor wakeUp_;
    std::atomic<bool> up_ = true;
    std::atomic<Duration> silence_{};

    std::mutex mutex_;
    std::vector<TunnelOrder> orders_;

    std::mutex commandMutex_;
    bool ranCommand_ = false;
    /// They expire when both ends are done with them.
    std::vector<std::weak_ptr<CommandNews>> commands_;
    /// Learnt from a refusal.
    std::optional<std::size_t> mostCommands_;

    std::jthread thread_;
};

} // namespace fg::remote
