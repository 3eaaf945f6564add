#include "core/remote/ssh_session.h"

#include "core/measure/units.h"
#include "core/remote/dial.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

namespace fg::remote {

SshSession::SshSession(std::string host, const FleetOptions& options, const std::stop_token& stop)
    : host_(std::move(host)),
      patience_(options.loginTimeout, stop),
      session_(ssh_new(), ssh_free),
      route_(applySshConfig(get(), host_, options.sshConfig, {options.connectTimeout, stop}))
{
    Descriptor socket =
        route_.proxy.empty() ? dial(route_.address, route_.port, {options.connectTimeout, stop}) : openProxy();
    socket_ = Descriptor(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
    interrupter_.emplace(stop, [this] { ::shutdown(socket_.get(), SHUT_RDWR); });
    shakeHands(std::move(socket), options.connectTimeout);
    setTimeout(options.loginTimeout);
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

void SshSession::shakeHands(Descriptor socket, Duration timeout)
{
    const socket_t descriptor = socket.release();
    ssh_options_set(get(), SSH_OPTIONS_FD, &descriptor);
    setTimeout(timeout);
    if (ssh_connect(get()) == SSH_OK) {
        return;
    }
    const std::string cause = failure();
    const std::string proxyErrors = proxy_ ? proxy_->readErrors() : "";
    const std::string advice = fmt::format("{} Try `{}`.", lastWords(proxyErrors), commandToTry());
    if (cause.starts_with("Timeout")) {
        throw Error(fmt::format("no SSH server answered on port {} within {}.{}", route_.port, spell(timeout), advice));
    }
    if (ssh_get_serverbanner(get()) == nullptr) {
        // The second is how OpenSSH says that the jump host dropped it.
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

} // namespace fg::remote
