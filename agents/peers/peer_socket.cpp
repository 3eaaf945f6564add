#include "agents/peers/peer_socket.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace fg {
namespace {

/// TCP_RTO_MAX_MS, of Linux 6.15.
constexpr int longestRetryOption = 44;

} // namespace

PeerSocket::PeerSocket(Descriptor socket, std::string host, Duration patience)
    : socket_(std::move(socket)), host_(std::move(host))
{
    const auto set = [&](int level, int option, int value) { setsockopt(fd(), level, option, &value, sizeof value); };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 5);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
    set(IPPROTO_TCP, TCP_USER_TIMEOUT, static_cast<int>(std::clamp<Duration>(patience, 1s, 24h * 14) / 1ms));
    // TCP doubles its pause with each retry, and could keep the job waiting for as long again as a cut has lasted.
    set(IPPROTO_TCP, TCP_THIN_LINEAR_TIMEOUTS, 1);
    set(IPPROTO_TCP, longestRetryOption, 1000);
}

std::size_t PeerSocket::send(std::string_view bytes)
{
    const ssize_t sent = ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) {
        lose(systemMessage(errno));
    }
    return std::max<ssize_t>(sent, 0);
}

std::size_t PeerSocket::receive(std::span<char> room, int flags)
{
    const ssize_t got = recv(fd(), room.data(), room.size(), flags);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
        lose(got == 0 ? "the other end closed it" : systemMessage(errno));
    }
    return std::max<ssize_t>(got, 0);
}

void PeerSocket::lose(std::string_view cause) const
{
    throw Error(fmt::format("lost its link to {} ({}), so the job's GPUs could no longer meet. Check that node and the "
                            "network between the two, then run the plan again to resume it.",
                            host_, cause));
}

} // namespace fg
