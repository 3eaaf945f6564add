#include "agents/probes/routes.h"

#include "core/measure/descriptor.h"

#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <net/if.h>

#include <array>
#include <cstddef>
#include <cstring>

namespace fg {
namespace {

struct RouteMessage {
    nlmsghdr header;
    rtmsg route;
    std::array<char, 1024> attributes;
};
constexpr std::size_t headSize = offsetof(RouteMessage, attributes);

/// Returns the address's length in bits, or 0 when it is not one of the message's family.
unsigned char addAddress(RouteMessage& message, unsigned short type, const std::string& address)
{
    const std::size_t bytes = message.route.rtm_family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr);
    const rtattr attribute{static_cast<unsigned short>(sizeof attribute + bytes), type};
    char* const at = &message.attributes.at(message.header.nlmsg_len - headSize);
    if (inet_pton(message.route.rtm_family, address.c_str(), at + sizeof attribute) != 1) {
        return 0;
    }
    std::memcpy(at, &attribute, sizeof attribute);
    message.header.nlmsg_len += attribute.rta_len;
    return static_cast<unsigned char>(bytes * 8);
}

/// 0, which no interface has, when the answer names none.
unsigned interfaceIn(const RouteMessage& answer, std::size_t length)
{
    rtattr attribute{};
    unsigned index = 0;
    for (std::size_t at = 0; headSize + at + sizeof attribute + sizeof index <= length;
         at += RTA_ALIGN(std::max<std::size_t>(attribute.rta_len, sizeof attribute))) {
        std::memcpy(&attribute, &answer.attributes.at(at), sizeof attribute);
        if (attribute.rta_type == RTA_OIF) {
            std::memcpy(&index, &answer.attributes.at(at + sizeof attribute), sizeof index);
        }
    }
    return index;
}

} // namespace

std::string interfaceTo(const std::string& address, const std::string& source)
{
    RouteMessage message{.header = {.nlmsg_len = headSize, .nlmsg_type = RTM_GETROUTE, .nlmsg_flags = NLM_F_REQUEST}};
    message.route.rtm_family = address.find(':') == std::string::npos ? AF_INET : AF_INET6;
    message.route.rtm_dst_len = addAddress(message, RTA_DST, address);
    message.route.rtm_src_len = addAddress(message, RTA_SRC, source);
    const Descriptor kernel(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    if (message.route.rtm_dst_len == 0 || send(kernel.get(), &message, message.header.nlmsg_len, 0) < 0) {
        return "";
    }
    // The kernel has answered by the time that send() returns.
    const ssize_t length = recv(kernel.get(), &message, sizeof message, MSG_DONTWAIT);
    std::array<char, IF_NAMESIZE> name{};
    if (length > 0 && message.header.nlmsg_type == RTM_NEWROUTE) {
        if_indextoname(interfaceIn(message, static_cast<std::size_t>(length)), name.data());
    }
    return name.data();
}

} // namespace fg
