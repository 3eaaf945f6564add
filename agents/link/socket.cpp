#include "agents/link/socket.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>

namespace fg {
namespace {

constexpr int socketFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;

Descriptor attach(std::string_view session, int (*operation)(int, const sockaddr*, socklen_t))
{
    Descriptor own(socket(AF_UNIX, SOCK_STREAM | socketFlags, 0));
    if (!own) {
        throw Error(fmt::format("cannot make a Unix socket: {}. Allow this user to make one.", systemMessage(errno)));
    }
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::string name = fmt::format("feedgauge-{}-{}", geteuid(), session);
    const std::size_t length = name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length);
    return operation(own.get(), reinterpret_cast<const sockaddr*>(&address), size) == 0 ? std::move(own) : Descriptor();
}

bool peerIsOwner(const Descriptor& connection)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

bool isTransient(int code)
{
    return code == EAGAIN || code == EINTR;
}

} // namespace

Descriptor listenAs(std::string_view session)
{
    Descriptor listener = attach(session, bind);
    return listener && listen(listener.get(), 8) == 0 ? std::move(listener) : Descriptor();
}

Descriptor connectTo(std::string_view session)
{
    Descriptor connection = attach(session, connect);
    if (connection && !peerIsOwner(connection)) {
        throw Error("cannot reach the agent: another user's process holds its socket. Ask the node's administrator to "
                    "find it with `ss -xlp`.");
    }
    return connection;
}

Descriptor acceptOwner(const Descriptor& listener)
{
    Descriptor connection(accept4(listener.get(), nullptr, nullptr, socketFlags));
    return connection && peerIsOwner(connection) ? std::move(connection) : Descriptor();
}

bool readSome(int fd, std::string& bytes)
{
    std::array<char, 16384> chunk{};
    const ssize_t got = read(fd, chunk.data(), chunk.size());
    if (got > 0) {
        bytes.append(chunk.data(), static_cast<std::size_t>(got));
    }
    return got > 0 || (got < 0 && isTransient(errno));
}

bool writeSome(int fd, std::string& bytes)
{
    const ssize_t written = bytes.empty() ? 0 : write(fd, bytes.data(), bytes.size());
    if (written < 0) {
        return isTransient(errno);
    }
    bytes.erase(0, static_cast<std::size_t>(written));
    return true;
}

} // namespace fg
