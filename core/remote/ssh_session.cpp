#include "core/remote/ssh_session.h"

#include "core/measure/units.h"
#include "core/remote/dial.h"
#include "core/remote/gateway.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <libssh/callbacks.h>
#include <poll.h>
#include <sys/socket.h>

namespace fg::remote {
namespace {

void onProgress(void* onWaiting, float progress)
{
    // libssh reports 0.2 for the socket, and 0.4 for the server's banner.
    if (const OnWaiting& tell = *static_cast<OnWaiting*>(onWaiting); tell && progress > 0.3F) {
        tell(false);
    }
}

} // namespace

SshSession::SshSession(const Hop& hop, const FleetOptions& options, const std::stop_token& stop)
    : host_(hop.host),
      patience_(options.loginTimeout, stop),
      session_(ssh_new(), ssh_free),
      route_(applySshConfig(get(), hop, options.sshConfig, {options.connectTimeout, stop}))
{
}

void SshSession::connect(std::shared_ptr<Gateway> bastion, Duration timeout, const OnWaiting& onWaiting)
{
    bastion_ = std::move(bastion);
    if (onWaiting) {
        onWaiting(true);
    }
    Descriptor socket = openSocket({timeout, patience_.stop});
    socket_ = Descriptor(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
    interrupter_.emplace(patience_.stop, [this] { ::shutdown(socket_.get(), SHUT_RDWR); });
    shakeHands(std::move(socket), timeout, onWaiting);
    setTimeout(patience_.allowed);
}

bool SshSession::isUp() const
{
    return ssh_is_connected(get()) != 0 && (ssh_get_status(get()) & (SSH_CLOSED | SSH_CLOSED_ERROR)) == 0;
}

Descriptor SshSession::openSocket(const Deadline& deadline)
{
    if (bastion_) {
        return bastion_->forward(route_.address, route_.port, deadline);
    }
    return route_.proxy.empty() ? dial(route_.address, route_.port, deadline) : openProxy();
}

/// libssh would start the command itself, but within reach of Ctrl-C and with its errors thrown away.
Descriptor SshSession::openProxy()
{
    try {
        proxy_ = std::make_unique<Child>(route_.proxy);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot start the proxy command: {}. Try `{}`.", error.what(), commandToTry()));
    }
    return proxy_->takeStream();
}

void SshSession::shakeHands(Descriptor socket, Duration timeout, OnWaiting onWaiting)
{
    const socket_t descriptor = socket.release();
    ssh_options_set(get(), SSH_OPTIONS_FD, &descriptor);
    setTimeout(timeout);
    ssh_callbacks_struct callbacks{
        .size = sizeof(ssh_callbacks_struct), .userdata = &onWaiting, .connect_status_function = onProgress};
    ssh_set_callbacks(get(), &callbacks);
    const int result = ssh_connect(get());
    clearCallbacks(get());
    if (result == SSH_OK) {
        return;
    }
    const std::string cause = failure();
    const std::string proxyErrors = proxy_ ? proxy_->readErrors() : "";
    const std::string advice = fmt::format("{} Try `{}`.", lastWords(proxyErrors), commandToTry());
    if (bastion_ && !bastion_->isUp()) {
        throw Dropped(bastion_->loss());
    }
    if (cause.starts_with("Timeout")) {
        throw Error(fmt::format("no SSH server answered on port {} within {}.{}", route_.port, spell(timeout), advice));
    }
    if (ssh_get_serverbanner(get()) == nullptr) {
        // The second is how `ssh -W` says that the jump host dropped it.
        if (proxyErrors.empty() || proxyErrors.find("kex_exchange_identification") != std::string::npos) {
            throw Dropped("the connection was closed before the login, time after time." + advice);
        }
        throw Error("the proxy command failed." + advice);
    }
    throw Error(fmt::format("the SSH handshake failed: {}.{}", cause, advice));
}

void SshSession::setTimeout(Duration timeout) const
{
    const long seconds = timeout / 1s;
    const long microseconds = (timeout % 1s) / 1us;
    ssh_options_set(get(), SSH_OPTIONS_TIMEOUT, &seconds);
    ssh_options_set(get(), SSH_OPTIONS_TIMEOUT_USEC, &microseconds);
}

int SshSession::complete(const std::function<int()>& call) const
{
    ssh_set_blocking(get(), 0);
    int result = call();
    for (Deadline deadline = patience_; result == SSH_AUTH_AGAIN; result = call()) {
        if (ssh_is_connected(get()) == 0) {
            return SSH_AUTH_ERROR;
        }
        deadline.renew();
        const bool writing = (ssh_get_poll_flags(get()) & SSH_WRITE_PENDING) != 0;
        if (!awaitDescriptor(socket_.get(), writing ? POLLIN | POLLOUT : POLLIN, deadline)) {
            break;
        }
    }
    ssh_set_blocking(get(), 1);
    return result;
}

void SshSession::stopBlocking()
{
    interrupter_.reset();
    ssh_set_blocking(get(), 0);
    // libssh leaves the socket itself blocking, where one full link would hold up all the others.
    ::fcntl(socket_.get(), F_SETFL, O_NONBLOCK);
    socket_ = Descriptor();
}

void clearCallbacks(ssh_session session)
{
    // The session keeps the pointer, and takes no null.
    static ssh_callbacks_struct none{.size = sizeof(ssh_callbacks_struct)};
    ssh_set_callbacks(session, &none);
}

} // namespace fg::remote
