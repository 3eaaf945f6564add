#include "agents/telemetry/probes/network_stack.h"

#include "agents/telemetry/probes/network_tables.h"
#include "core/measure/descriptor.h"

#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

namespace fg {
namespace {

std::string textOf(const char* field, std::size_t room)
{
    return {field, strnlen(field, room)};
}

class KernelStack final : public NetworkStack {
public:
    std::vector<NetLink> links() override { return askForLinks(); }
    std::uint64_t shapedRate(const NetLink& link) override { return askForShapedRate(link.index); }

    bool isUp(const NetLink& link) override
    {
        ifreq request = requestFor(link);
        return ioctl(socket_.get(), SIOCGIFFLAGS, &request) == 0 && (request.ifr_flags & IFF_RUNNING) != 0;
    }

    std::uint64_t cardSpeed(const NetLink& link) override
    {
        constexpr std::uint64_t bytesPerMegabit = 125'000;
        constexpr std::uint32_t unknownToOldDrivers = 0xffff;
        ethtool_cmd settings{.cmd = ETHTOOL_GSET};
        // These two say 10 Gb/s, whatever they can carry.
        if (link.kind == "veth" || link.kind == "tun" || !ask(link, &settings)) {
            return 0;
        }
        const std::uint32_t megabits = ethtool_cmd_speed(&settings);
        const bool isKnown = megabits != static_cast<std::uint32_t>(SPEED_UNKNOWN) && megabits != unknownToOldDrivers;
        return isKnown ? megabits * bytesPerMegabit : 0;
    }

    NetDriver driver(const NetLink& link) override
    {
        const ethtool_drvinfo info = infoOf(link);
        return {textOf(info.driver, sizeof info.driver), textOf(info.fw_version, sizeof info.fw_version),
                textOf(info.bus_info, sizeof info.bus_info)};
    }

    std::vector<std::string> counterNames(const NetLink& link) override
    {
        auto* const answer = static_cast<ethtool_gstrings*>(room());
        answer->cmd = ETHTOOL_GSTRINGS;
        answer->string_set = ETH_SS_STATS;
        answer->len = infoOf(link).n_stats;
        std::vector<std::string> names(answer->len <= mostCounters && ask(link, answer) ? answer->len : 0);
        for (std::size_t place = 0; place < names.size(); ++place) {
            names[place] = textOf(reinterpret_cast<char*>(answer->data) + (place * ETH_GSTRING_LEN), ETH_GSTRING_LEN);
        }
        return names;
    }

    std::vector<std::uint64_t> counters(const NetLink& link) override
    {
        auto* const answer = static_cast<ethtool_stats*>(room());
        answer->cmd = ETHTOOL_GSTATS;
        answer->n_stats = 0;
        std::vector<std::uint64_t> values(ask(link, answer) ? answer->n_stats : 0);
        std::copy_n(answer->data, values.size(), values.begin());
        return values;
    }

private:
    static constexpr std::size_t mostCounters = 1U << 16U;

    static ifreq requestFor(const NetLink& link)
    {
        ifreq request{};
        link.name.copy(request.ifr_name, sizeof request.ifr_name - 1);
        return request;
    }

    bool ask(const NetLink& link, void* command) const
    {
        ifreq request = requestFor(link);
        request.ifr_data = static_cast<char*>(command);
        return ioctl(socket_.get(), SIOCETHTOOL, &request) == 0;
    }

    [[nodiscard]] ethtool_drvinfo infoOf(const NetLink& link) const
    {
        ethtool_drvinfo info{.cmd = ETHTOOL_GDRVINFO};
        ask(link, &info);
        return info;
    }

    /// The kernel writes as many counters as there are by then, however few were asked for. So this has room for far
    /// more than a card has; pages that are never written cost nothing.
    void* room()
    {
        if (!room_) {
            room_ = std::make_unique_for_overwrite<char[]>(2 * mostCounters * ETH_GSTRING_LEN);
        }
        return room_.get();
    }

    Descriptor socket_{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    std::unique_ptr<char[]> room_;
};

} // namespace

std::unique_ptr<NetworkStack> openNetworkStack(const std::string& root)
{
    return root.empty() ? std::make_unique<KernelStack>() : std::make_unique<NetworkStack>();
}

std::vector<NetLink> outermostOf(const std::vector<NetLink>& links)
{
    std::vector<NetLink> outermost;
    for (const NetLink& link : links) {
        // A virtual machine's card counts the traffic of the real one that it has taken under it.
        const auto master = std::ranges::find(links, link.master, &NetLink::index);
        const bool isCountedAbove = master != links.end() && master->isCard();
        if (link.isCard() ? !isCountedAbove : link.leadsOutside && link.hasAddress) {
            outermost.push_back(link);
        }
    }
    if (outermost.empty()) {
        // Such as the tap of a container without root.
        for (const NetLink& link : links) {
            if (link.hasAddress && !link.isLoopback && link.lower == 0) {
                outermost.push_back(link);
            }
        }
    }
    return outermost;
}

} // namespace fg
