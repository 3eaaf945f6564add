#include "agents/peers/port.h"

#include "agents/probes/routes.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>

namespace fg {
namespace {

struct SocketAddress {
    union {
        sockaddr any;
        sockaddr_in four;
        sockaddr_in6 six{};
    };
    /// 0 when the text was no address.
    socklen_t size = 0;

    SocketAddress(const std::string& address, std::uint16_t port)
    {
        if (in_addr parsed{}; inet_pton(AF_INET, address.c_str(), &parsed) == 1) {
            four = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = parsed};
            size = sizeof four;
        } else if (inet_pton(AF_INET6, address.c_str(), &six.sin6_addr) == 1) {
            six.sin6_family = AF_INET6;
            six.sin6_port = htons(port);
            size = sizeof six;
        }
    }
};

/// Empty for what peers cannot be told to call.
std::string textOf(const sockaddr& address)
{
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (address.sa_family == AF_INET) {
        inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in&>(address).sin_addr, text.data(), text.size());
    } else if (address.sa_family == AF_INET6) {
        if (const in6_addr& six = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
            !IN6_IS_ADDR_LINKLOCAL(&six)) {
            inet_ntop(AF_INET6, &six, text.data(), text.size());
        }
    }
    return text.data();
}

} // namespace

std::vector<LocalAddress> localAddresses()
{
    ifaddrs* first = nullptr;
    if (getifaddrs(&first) != 0) {
        throw Error(fmt::format("cannot list its network interfaces ({})", systemMessage(errno)));
    }
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
    std::vector<LocalAddress> all;
    for (const int family : {AF_INET, AF_INET6}) {
        for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
            if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != family || (each->ifa_flags & IFF_UP) == 0) {
                continue;
            }
            if (std::string text = textOf(*each->ifa_addr); !text.empty()) {
                all.push_back({each->ifa_name, std::move(text), (each->ifa_flags & IFF_LOOPBACK) != 0});
            }
        }
    }
    return all;
}

AddressHints addressHints()
{
    const char* connection = std::getenv("SSH_CONNECTION");
    // An address that is kept for documentation has no route of its own. Nothing is sent to it.
    return {connection != nullptr ? connection : "", interfaceTo("203.0.113.1", "")};
}

LocalAddress chooseAddress(std::span<const LocalAddress> all, const wire::Listen& wish, const AddressHints& hints)
{
    if (!wish.interface.empty()) {
        const auto named = std::ranges::find(all, wish.interface, &LocalAddress::interface);
        if (named == all.end()) {
            throw Error(fmt::format("has no interface {} that is up and has an address", quote(wish.interface)));
        }
        return *named;
    }
    const std::vector<std::string_view> words = split(hints.sshConnection, ' ');
    const std::string_view cameInOn = words.size() == 4 ? words[2] : "";
    const auto rank = [&](const LocalAddress& each) {
        // A launcher may pass on the variable of another host, which then fits nothing here.
        if (each.isLoopback) {
            return !wish.beyondLoopback && (each.address == cameInOn || cameInOn.starts_with("127.")) ? 0 : 4;
        }
        if (each.address == cameInOn) {
            return 1;
        }
        return each.interface == hints.defaultRouteInterface ? 2 : 3;
    };
    const auto best = std::ranges::min_element(all, {}, rank);
    if (best == all.end() || (best->isLoopback && wish.beyondLoopback)) {
        throw Error("has no address at which other nodes could reach it");
    }
    return *best;
}

Port::Port(const wire::Listen& wish)
    : address_(chooseAddress(localAddresses(), wish, addressHints())),
      isNamed_(!wish.interface.empty()),
      listener_(boundSocket())
{
    SocketAddress own(address_.address, 0);
    if (!listener_ || listen(listener_.get(), SOMAXCONN) != 0 ||
        getsockname(listener_.get(), &own.any, &own.size) != 0) {
        throw Error(fmt::format("cannot listen on {} ({})", address_.interface, systemMessage(errno)));
    }
    number_ = ntohs(own.any.sa_family == AF_INET ? own.four.sin_port : own.six.sin6_port);
}

Descriptor Port::boundSocket() const
{
    const SocketAddress own(address_.address, 0);
    Descriptor socket(::socket(own.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (isNamed_) {
        // Or two cards in one subnet could both send by the first. Before Linux 5.7 only root may ask for this.
        const std::string device = address_.interface.substr(0, address_.interface.find(':'));
        setsockopt(socket.get(), SOL_SOCKET, SO_BINDTODEVICE, device.c_str(), static_cast<socklen_t>(device.size()));
    }
    return socket && bind(socket.get(), &own.any, own.size) == 0 ? std::move(socket) : Descriptor();
}

Descriptor Port::call(const std::string& address, std::uint16_t port) const
{
    const SocketAddress peer(address, port);
    Descriptor socket = boundSocket();
    const bool begun = socket && (connect(socket.get(), &peer.any, peer.size) == 0 || errno == EINPROGRESS);
    return begun ? std::move(socket) : Descriptor();
}

} // namespace fg
