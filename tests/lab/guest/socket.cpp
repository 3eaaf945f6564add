#include "tests/lab/guest/socket.h"

#include "core/measure/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>

namespace fg::lab {
namespace {

std::string receiveFrom(int socket, std::size_t most)
{
    std::string bytes(most, '\0');
    const ssize_t size = ::recv(socket, bytes.data(), most, 0);
    if (size <= 0) {
        throw Error("the guest has gone.");
    }
    bytes.resize(size);
    return bytes;
}

} // namespace

GuestSocket::GuestSocket(const std::filesystem::path& path) : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0))
{
    // An address holds only 107 bytes, which a deep TMPDIR would pass.
    const Descriptor file(::open(path.c_str(), O_PATH | O_CLOEXEC));
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format("/proc/self/fd/{}", file.get()).copy(address.sun_path, sizeof address.sun_path - 1);
    if (::connect(fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw Error(fmt::format("cannot reach the guest at {}: {}.", path.string(), systemMessage(errno)));
    }
}

void GuestSocket::send(std::string_view bytes) const
{
    if (std::cmp_not_equal(::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL), bytes.size())) {
        throw Error("the guest has gone.");
    }
}

std::string GuestSocket::receive() const
{
    return receiveFrom(fd(), 256 * kib);
}

std::optional<std::string> GuestSocket::line(Duration patience)
{
    for (pollfd wait{fd(), POLLIN, 0}; ::poll(&wait, 1, static_cast<int>(patience / 1ms)) > 0;) {
        const std::string byte = receiveFrom(fd(), 1);
        if (byte == "\n") {
            return std::exchange(begun_, {});
        }
        begun_ += byte;
    }
    return std::nullopt;
}

} // namespace fg::lab
