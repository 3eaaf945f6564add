#include "core/remote/dial.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <cerrno>
#include <future>
#include <thread>

namespace fg::remote {
namespace {

struct Lookup {
    int failure = 0;
    std::shared_ptr<const addrinfo> addresses;
};

Lookup lookUp(const std::string& host, unsigned port, int flags)
{
    const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    const int failure = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
    return failure != 0 ? Lookup{.failure = failure} : Lookup{.addresses = {found, ::freeaddrinfo}};
}

/// A look-up cannot be interrupted, so it runs on a thread that can be left behind.
Lookup resolve(const std::string& host, unsigned port, const Deadline& deadline)
{
    if (Lookup numeric = lookUp(host, port, AI_NUMERICHOST); numeric.failure == 0) {
        return numeric;
    }
    std::packaged_task<Lookup()> task([host, port] { return lookUp(host, port, 0); });
    std::future<Lookup> result = task.get_future();
    std::thread(std::move(task)).detach();
    while (result.wait_for(stopCheck) != std::future_status::ready) {
        if (deadline.passed()) {
            return {.failure = EAI_AGAIN};
        }
    }
    return result.get();
}

/// Zero, or an errno value.
int connectTo(const Descriptor& socket, const addrinfo& address, const Deadline& deadline)
{
    if (!socket || (::connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS)) {
        return errno;
    }
    int failure = ETIMEDOUT;
    socklen_t size = sizeof failure;
    if (awaitDescriptor(socket.get(), POLLOUT, deadline)) {
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &failure, &size);
    }
    return failure;
}

} // namespace

Descriptor dial(const std::string& host, unsigned port, const Deadline& deadline)
{
    const Lookup lookup = resolve(host, port, deadline);
    if (lookup.failure != 0) {
        throw Error(fmt::format("cannot find the address of {}: {}. Check the name in the plan and in the ssh config.",
                                host, ::gai_strerror(lookup.failure)));
    }
    int failure = 0;
    for (const addrinfo* address = lookup.addresses.get(); address != nullptr; address = address->ai_next) {
        // An address that swallows packets must leave time for the next.
        const Deadline share((deadline.at - monotonicNow()) / (address->ai_next != nullptr ? 2 : 1), deadline.stop);
        Descriptor socket(::socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
        failure = connectTo(socket, *address, share);
        if (failure == 0) {
            const int yes = 1;
            ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
            return socket;
        }
    }
    throw Error(fmt::format("cannot connect to {} port {}: {}. Check that the node is up and that sshd listens there.",
                            host, port, systemMessage(failure)));
}

} // namespace fg::remote
