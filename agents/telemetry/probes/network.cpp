#include "agents/telemetry/probes/network.h"

#include "agents/probes/system_file.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/network_text.h"
#include "agents/telemetry/tallies.h"
#include "core/measure/error.h"
#include "core/record/signals/system.h"

#include <algorithm>
#include <utility>

namespace fg {
namespace {

/// Asking a card for its speed wakes its firmware, so it is done this seldom, and whenever an interface comes or goes.
constexpr unsigned readingsPerSurvey = 30;
constexpr std::size_t mostInterfaces = 32;
/// A queue that passes fewer bytes per second holds the link shut, which says nothing of its speed.
constexpr std::uint64_t leastRate = 1000;

struct Interface {
    NetLink link;
    std::uint64_t cardSpeed = 0;
    std::uint64_t lastSpeed = 0;
    bool wasUp = false;
    /// How many counters its driver had when the pauses were looked for.
    std::size_t counterCount = 0;
    PauseCounters pauses;
};

void append(std::vector<std::uint64_t>& chosen, const std::vector<std::uint64_t>& values,
            const std::vector<std::size_t>& places)
{
    for (const std::size_t place : places) {
        chosen.push_back(values[place]);
    }
}

class NetworkProbe final : public Probe {
public:
    NetworkProbe(const std::string& root, std::unique_ptr<NetworkStack> stack)
        : folder_(root + "/proc/net/"), stack_(std::move(stack))
    {
        if (parseNetDev(readSystemFile(folder_ + "dev")).empty()) {
            throw Error("/proc/net/dev cannot be read. Mount /proc where the agent runs.");
        }
    }

    void read(Gauges& gauges) override
    {
        const std::vector<InterfaceCounts> all = parseNetDev(readSystemFile(folder_ + "dev"));
        readTcp(gauges);
        if (std::exchange(interfaceCount_, all.size()) != all.size() || ++readings_ % readingsPerSurvey == 0) {
            survey(all);
        }
        std::size_t given = 0;
        for (const InterfaceCounts& counts : all) {
            const auto found = interfaces_.find(counts.name);
            if (found == interfaces_.end()) {
                continue;
            }
            const bool isUp = stack_->isUp(found->second.link);
            if (!isUp && counts.received + counts.sent == 0) {
                continue;
            }
            if (++given > mostInterfaces) {
                gauges.lacks("interfaces", "only the first 32 interfaces are read.");
                break;
            }
            readSpeed(gauges, found->second, isUp);
            readCounts(gauges, found->second, counts);
        }
    }

private:
    void readTcp(Gauges& gauges) const
    {
        const std::string text = readSystemFile(folder_ + "snmp");
        const std::optional<std::uint64_t> sent = tcpCounterIn(text, "OutSegs");
        const std::optional<std::uint64_t> again = tcpCounterIn(text, "RetransSegs");
        if (sent && again) {
            gauges.total(sig::tcpSegments, {}, *sent);
            gauges.total(sig::tcpRetransmits, {}, *again);
        } else {
            gauges.lacks("tcp", "/proc/net/snmp has no counters of TCP.");
        }
    }

    void survey(const std::vector<InterfaceCounts>& all)
    {
        std::vector<NetLink> links = stack_->links();
        if (links.empty() && !interfaces_.empty()) {
            return;
        }
        if (links.empty()) {
            // Where the kernel will not say what they are, each passes for a card.
            for (const InterfaceCounts& counts : all) {
                links.push_back({.name = counts.name, .index = -1, .isLoopback = counts.name == "lo"});
            }
        }
        std::map<std::string, Interface> known;
        known.swap(interfaces_);
        for (const NetLink& link : outermostOf(links)) {
            Interface& interface = interfaces_[link.name] = std::move(known[link.name]);
            if (std::exchange(interface.link, link).index != link.index) {
                findPauses(interface);
            }
            interface.cardSpeed = stack_->cardSpeed(link);
        }
    }

    void findPauses(Interface& interface)
    {
        const std::vector<std::string> names = stack_->counterNames(interface.link);
        interface.counterCount = names.size();
        interface.pauses = findPauseCounters(names);
    }

    void readSpeed(Gauges& gauges, Interface& interface, bool isUp)
    {
        gauges.state(sig::netState, interface.link.name, isUp ? "up" : "down");
        if (std::exchange(interface.wasUp, isUp) != isUp) {
            interface.cardSpeed = stack_->cardSpeed(interface.link);
        }
        std::uint64_t speed = interface.cardSpeed;
        if (const std::uint64_t rate = interface.link.isShaped ? stack_->shapedRate(interface.link) : 0; rate != 0) {
            speed = speed == 0 ? rate : std::min(speed, rate);
        }
        const std::uint64_t before = std::exchange(interface.lastSpeed, speed);
        if (isUp && speed >= leastRate) {
            // The beat's bytes may have passed before the speed fell.
            gauges.level(sig::netSpeed, interface.link.name, static_cast<double>(std::max(speed, before)));
        }
    }

    void readCounts(Gauges& gauges, Interface& interface, const InterfaceCounts& counts)
    {
        gauges.total(sig::netRxBytes, counts.name, counts.received);
        gauges.total(sig::netTxBytes, counts.name, counts.sent);
        std::vector<std::uint64_t> lost = counts.lost;
        if (!interface.pauses.frames.empty()) {
            readPauses(gauges, interface, lost);
        } else if (interface.link.kind.empty() && counts.received != 0) {
            gauges.lacks("pauses", "the driver of " + counts.name + " has no counters of pauses that are known here.");
        }
        gauges.total(sig::netDrops, counts.name, tallies_.of(sig::netDrops, counts.name, lost));
    }

    void readPauses(Gauges& gauges, Interface& interface, std::vector<std::uint64_t>& lost)
    {
        constexpr double percentPerMicrosecond = 1e-4;
        const std::string& name = interface.link.name;
        const std::vector<std::uint64_t> values = stack_->counters(interface.link);
        if (values.size() != interface.counterCount) {
            if (!values.empty()) {
                findPauses(interface);
            }
            return;
        }
        std::vector<std::uint64_t> frames;
        std::vector<std::uint64_t> times;
        append(frames, values, interface.pauses.frames);
        append(times, values, interface.pauses.microseconds);
        append(lost, values, interface.pauses.discards);
        gauges.total(sig::netPauses, name, tallies_.of(sig::netPauses, name, frames));
        if (!times.empty()) {
            // Priorities and directions are paused at the same time, so their times do not add up.
            gauges.total(sig::netPausedPercent, name,
                         tallies_.of(sig::netPausedPercent, name, times, Tallies::Rule::Largest),
                         percentPerMicrosecond);
        }
    }

    std::string folder_;
    std::unique_ptr<NetworkStack> stack_;
    std::map<std::string, Interface> interfaces_;
    std::size_t interfaceCount_ = 0;
    unsigned readings_ = 0;
    Tallies tallies_;
};

} // namespace

std::unique_ptr<Probe> openNetworkProbeOver(const std::string& root, std::unique_ptr<NetworkStack> stack)
{
    return std::make_unique<NetworkProbe>(root, std::move(stack));
}

std::unique_ptr<Probe> openNetworkProbe(const ProbeScene& scene)
{
    return openNetworkProbeOver(scene.root, openNetworkStack(scene.root));
}

} // namespace fg
