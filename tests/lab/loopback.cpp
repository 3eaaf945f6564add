#include "tests/lab/loopback.h"

#include "core/measure/error.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <bit>
#include <cerrno>

namespace fg::lab {
namespace {

sockaddr loopback(std::uint16_t port)
{
    return std::bit_cast<sockaddr>(
        sockaddr_in{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}});
}

Descriptor tcpSocket()
{
    return Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

std::uint16_t bindToFreePort(const Descriptor& socket)
{
    const int yes = 1;
    ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    sockaddr address = loopback(0);
    socklen_t size = sizeof address;
    if (::bind(socket.get(), &address, size) != 0 || ::getsockname(socket.get(), &address, &size) != 0) {
        throw Error("cannot get a port on loopback: " + systemMessage(errno) + ".");
    }
    return ntohs(std::bit_cast<sockaddr_in>(address).sin_port);
}

} // namespace

Listener::Listener() : socket_(tcpSocket()), port_(bindToFreePort(socket_))
{
    ::listen(socket_.get(), SOMAXCONN);
}

ReservedPort::ReservedPort() : socket_(tcpSocket()), port_(bindToFreePort(socket_)) {}

Descriptor connectToLoopback(std::uint16_t port)
{
    Descriptor socket = tcpSocket();
    const sockaddr address = loopback(port);
    return ::connect(socket.get(), &address, sizeof address) == 0 ? std::move(socket) : Descriptor();
}

} // namespace fg::lab
