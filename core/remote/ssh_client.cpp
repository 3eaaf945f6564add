#include "core/remote/ssh_client.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/remote/ssh_channel.h"
#include "core/remote/ssh_login.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

constexpr int mostBastions = 8;
/// For this long, a shared login that failed is not tried again for a node that has not yet been told of it.
constexpr Duration failureStands = 30s;

/// Its message already names the shared host that failed.
class SharedLoginFailed : public Error {
public:
    using Error::Error;
};

/// A random part of `longest`, so that connections that were dropped together do not return together.
void backOff(Duration longest, const std::stop_token& stop)
{
    const Deadline deadline(Duration(randomWord() % longest.count()), stop);
    while (!deadline.passed()) {
        std::this_thread::sleep_for(std::min<Duration>(stopCheck, deadline.at - monotonicNow()));
    }
}

/// Beyond its MaxStartups, sshd drops connections that have not yet logged in; and a shared login can be lost. The
/// time runs from the first drop, as the attempt before it may have waited at a prompt.
template <typename Attempt>
auto despiteDrops(Duration patience, const std::stop_token& stop, const Attempt& attempt)
{
    std::optional<Deadline> deadline;
    for (Duration pause = 100ms;; pause = std::min<Duration>(pause * 2, 2s)) {
        try {
            return attempt();
        } catch (const Dropped&) {
            if (!deadline) {
                deadline.emplace(patience, stop);
            }
            if (deadline->passed()) {
                throw;
            }
        }
        backOff(pause, stop);
    }
}

} // namespace

SshClient::SshClient(const FleetOptions& options, std::stop_token stop)
    : options_(&options), stop_(std::move(stop)), credentials_(options.prompter, stop_), hostKeys_(credentials_)
{
}

std::unique_ptr<Transport> SshClient::startOnNode(const std::string& node, const std::string& command,
                                                  const OnWaiting& onWaiting)
{
    return startCommand(logInTo({.host = node}, {.node = node}, onWaiting), command);
}

std::unique_ptr<Transport> SshClient::startVia(const std::string& host, const std::string& command,
                                               const std::string& node)
{
    return despiteDrops(options_->connectTimeout, stop_, [&] {
        std::unique_ptr<Transport> started;
        // A new login takes a command or throws, so this ends.
        for (std::size_t number = 0; !started; ++number) {
            const std::shared_ptr<Gateway> gateway = share({.host = host}, number, "login node", {node, 1});
            started = gateway->run(command, {options_->loginTimeout, stop_});
        }
        return started;
    });
}

std::unique_ptr<SshSession> SshClient::logInTo(const Hop& hop, const Errand& errand, const OnWaiting& onWaiting)
{
    std::unique_ptr<SshSession> session = reach(hop, errand, onWaiting);
    hostKeys_.verify(*session);
    logIn(*session, credentials_, errand.depth == 0 ? Credentials::Scope::Nodes : Credentials::Scope::ThisHost);
    return session;
}

std::unique_ptr<SshSession> SshClient::reach(const Hop& hop, const Errand& errand, const OnWaiting& onWaiting)
{
    return despiteDrops(options_->connectTimeout, stop_, [&] {
        auto session = std::make_unique<SshSession>(hop, *options_, stop_);
        try {
            session->connect(bastionOf(*session, errand), options_->connectTimeout, onWaiting);
        } catch (const Dropped&) {
            // A server that is too busy is no silent one: more connections are the last thing that it needs.
            if (onWaiting) {
                onWaiting(false);
            }
            throw;
        }
        return session;
    });
}

std::shared_ptr<Gateway> SshClient::bastionOf(const SshSession& session, const Errand& errand)
{
    const std::optional<Hop>& bastion = session.route().bastion;
    if (!bastion) {
        return nullptr;
    }
    if (errand.depth >= mostBastions) {
        throw SharedLoginFailed(fmt::format("ProxyJump leads in a circle, or through more than {} hosts, by way of {}. "
                                            "In the ssh config, give the first bastion `ProxyJump none`.",
                                            mostBastions, session.host()));
    }
    return share(*bastion, 0, "bastion", {errand.node, errand.depth + 1});
}

std::shared_ptr<Gateway> SshClient::share(const Hop& hop, std::size_t number, std::string_view role,
                                          const Errand& errand)
{
    SharedLogin& login = [&]() -> SharedLogin& {
        const std::scoped_lock lock(mutex_);
        return shared_[{hop, number}];
    }();
    std::unique_lock lock(login.mutex);
    if (std::shared_ptr<Gateway> gateway = login.offerTo(errand.node)) {
        return gateway;
    }
    lock.unlock();
    try {
        // The way there comes first, and without the lock, which a circle of bastions would ask for again.
        bastionOf(SshSession(hop, *options_, stop_), errand);
        lock.lock();
        if (!login.offerTo(errand.node)) {
            login.gateway = std::make_shared<Gateway>(logInTo(hop, errand, {}));
            login.failure.clear();
        }
        return login.gateway;
    } catch (const SharedLoginFailed&) {
        throw;
    } catch (const Error& error) {
        if (!lock) {
            lock.lock();
        }
        login.failure = fmt::format("the {} {} failed, so this node was not tried: {}", role, printable(hop.host, 255),
                                    error.what());
        login.failedAt = monotonicNow();
        login.told = {errand.node};
        throw SharedLoginFailed(login.failure);
    }
}

std::shared_ptr<Gateway> SshClient::SharedLogin::offerTo(const std::string& node)
{
    if (gateway && gateway->isUp()) {
        return gateway;
    }
    // One attempt serves a round of all nodes. A node that asks again begins the next round.
    if (!failure.empty() && monotonicNow() - failedAt < failureStands && told.insert(node).second) {
        throw SharedLoginFailed(failure);
    }
    return nullptr;
}

} // namespace fg::remote
