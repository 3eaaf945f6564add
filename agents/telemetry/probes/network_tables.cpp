#include "agents/telemetry/probes/network_tables.h"

#include "core/measure/descriptor.h"

#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

namespace fg {
namespace {

/// With zeros for what is missing.
template <class Plain>
Plain as(std::string_view bytes)
{
    Plain plain{};
    bytes.copy(reinterpret_cast<char*>(&plain), sizeof plain);
    return plain;
}

std::string_view after(std::string_view bytes, std::size_t count)
{
    return bytes.substr(std::min(count, bytes.size()));
}

std::string_view attribute(std::string_view attributes, unsigned type)
{
    for (rtattr head{}; (head = as<rtattr>(attributes)).rta_len >= sizeof head;) {
        if ((head.rta_type & NLA_TYPE_MASK) == type) {
            return after(attributes.substr(0, head.rta_len), sizeof head);
        }
        attributes = after(attributes, RTA_ALIGN(head.rta_len));
    }
    return {};
}

std::string_view textAttribute(std::string_view attributes, unsigned type)
{
    const std::string_view text = attribute(attributes, type);
    return text.substr(0, text.find('\0'));
}

/// Each row starts with a header of `headSize` bytes, and goes on with attributes. None if the table broke off.
std::vector<std::string> rowsOf(std::uint16_t table, std::uint32_t headSize)
{
    const struct {
        nlmsghdr header;
        tcmsg largestHead;
    } request{.header = {NLMSG_LENGTH(headSize), table, NLM_F_REQUEST | NLM_F_DUMP}};
    const Descriptor kernel(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    if (send(kernel.get(), &request, request.header.nlmsg_len, 0) < 0) {
        return {};
    }
    std::vector<std::string> rows;
    std::string buffer(std::size_t{32} * 1024, '\0');
    // The kernel has the next part ready by the time that send() or recv() returns.
    for (ssize_t length = 0; (length = recv(kernel.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0;) {
        std::string_view rest(buffer.data(), static_cast<std::size_t>(length));
        for (nlmsghdr head{}; (head = as<nlmsghdr>(rest)).nlmsg_len >= sizeof head;) {
            if (head.nlmsg_type == NLMSG_DONE) {
                return rows;
            }
            rows.emplace_back(after(rest.substr(0, head.nlmsg_len), sizeof head));
            rest = after(rest, NLMSG_ALIGN(head.nlmsg_len));
        }
    }
    return {};
}

NetLink linkOf(std::string_view row)
{
    const auto head = as<ifinfomsg>(row);
    const std::string_view attributes = after(row, sizeof head);
    return {.name = std::string(textAttribute(attributes, IFLA_IFNAME)),
            .index = head.ifi_index,
            .kind = std::string(textAttribute(attribute(attributes, IFLA_LINKINFO), IFLA_INFO_KIND)),
            .master = as<int>(attribute(attributes, IFLA_MASTER)),
            .lower = as<int>(attribute(attributes, IFLA_LINK)),
            .mtu = as<unsigned>(attribute(attributes, IFLA_MTU)),
            .isLoopback = (head.ifi_flags & IFF_LOOPBACK) != 0,
            .leadsOutside = !attribute(attributes, IFLA_LINK_NETNSID).empty(),
            .isShaped = textAttribute(attributes, IFLA_QDISC) == "tbf"};
}

} // namespace

std::vector<NetLink> askForLinks()
{
    const std::vector<std::string> rows = rowsOf(RTM_GETLINK, sizeof(ifinfomsg));
    std::vector<NetLink> links(rows.size());
    std::ranges::transform(rows, links.begin(), linkOf);
    for (const std::string& row : rowsOf(RTM_GETADDR, sizeof(ifaddrmsg))) {
        const auto address = as<ifaddrmsg>(row);
        const auto link = std::ranges::find(links, static_cast<int>(address.ifa_index), &NetLink::index);
        if (link != links.end() && address.ifa_scope < RT_SCOPE_LINK) {
            link->hasAddress = true;
        }
    }
    return links;
}

std::uint64_t askForShapedRate(int index)
{
    for (const std::string& row : rowsOf(RTM_GETQDISC, sizeof(tcmsg))) {
        const auto head = as<tcmsg>(row);
        const std::string_view attributes = after(row, sizeof head);
        if (head.tcm_ifindex == index && head.tcm_parent == TC_H_ROOT && textAttribute(attributes, TCA_KIND) == "tbf") {
            const std::string_view options = attribute(attributes, TCA_OPTIONS);
            return std::max<std::uint64_t>(as<tc_tbf_qopt>(attribute(options, TCA_TBF_PARMS)).rate.rate,
                                           as<std::uint64_t>(attribute(options, TCA_TBF_RATE64)));
        }
    }
    return 0;
}

} // namespace fg
