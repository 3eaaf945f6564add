#include "core/conduct/clocks.h"

#include "core/conduct/stall_watch.h"

#include <algorithm>
#include <numeric>

namespace fg {
namespace {

constexpr int rounds = 6;
/// By then a link that is cut has been found so.
constexpr Duration patience = wire::silenceLimit + (3 * wire::heartbeat);
/// A round trip that is longer than the quickest node's by this may have waited behind another node's.
constexpr Duration suspectDelay = 5ms;
constexpr Duration timeForSinglePings = 2s;
constexpr Duration longestGlance = 2s;

void improve(ClockOffset& clock, const wire::Pong& pong, Duration arrived)
{
    if (const Duration roundTrip = arrived - pong.sent; roundTrip < clock.roundTrip) {
        clock = {pong.agentClock - (pong.sent + (roundTrip / 2)), roundTrip};
    }
}

void ping(Cluster& cluster, const NodeSet& nodes, std::span<const std::size_t> places, std::vector<ClockOffset>& clocks)
{
    std::map<std::size_t, Duration> sent;
    for (const std::size_t place : places) {
        cluster.send(nodes[place], wire::Ping{sent[place] = monotonicNow()});
    }
    StallWatch stalls;
    for (Duration since = monotonicNow(); !sent.empty() && monotonicNow() < since + patience; since += stalls.take()) {
        since = cluster.cuts().size() > 0 ? monotonicNow() : since;
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        const std::optional<Cluster::Event> event = cluster.listen(nodes);
        if (!event) {
            std::erase_if(sent, [&](const auto& entry) { return cluster.lossOf(nodes[entry.first]) != nullptr; });
            continue;
        }
        const auto* pong = std::get_if<wire::Pong>(&event->report);
        if (const auto found = sent.find(event->place);
            pong != nullptr && found != sent.end() && found->second == pong->sent) {
            improve(clocks[event->place], *pong, event->arrived);
            sent.erase(found);
        }
    }
    for (const auto& [place, time] : sent) {
        cluster.giveUp(nodes[place], nonsenseFromAgent("no reading of its clock"));
    }
}

/// Where nodes share a connection that is not ours, as under ssh's ControlMaster, all answers to a round but the first
/// wait for TCP's delayed acknowledgement, which sets those clocks 20 ms off. A ping that goes alone does not wait.
void pingSlowOnesAlone(Cluster& cluster, const NodeSet& nodes, std::vector<std::size_t> places,
                       std::vector<ClockOffset>& clocks)
{
    std::ranges::sort(places, std::greater(), [&](std::size_t place) { return clocks[place].roundTrip; });
    const Duration deadline = monotonicNow() + timeForSinglePings;
    for (const std::size_t& place : places) {
        if (monotonicNow() > deadline || clocks[place].roundTrip - clocks[places.back()].roundTrip < suspectDelay) {
            return;
        }
        if (cluster.lossOf(nodes[place]) == nullptr) {
            ping(cluster, nodes, {&place, 1}, clocks);
        }
    }
}

} // namespace

std::vector<ClockOffset> measureClocks(Cluster& cluster, const NodeSet& nodes)
{
    std::vector<ClockOffset> clocks(nodes.size());
    std::vector<std::size_t> places(nodes.size());
    std::iota(places.begin(), places.end(), 0);
    SleepWatch sleep;
    for (int round = 0; round < rounds; ++round) {
        const std::size_t cuts = cluster.cuts().total();
        ping(cluster, nodes, places, clocks);
        if (round + 1 == rounds) {
            pingSlowOnesAlone(cluster, nodes, places, clocks);
        }
        // Readings from before a long pause no longer hold.
        if (sleep.take() > 0ns || cluster.cuts().total() != cuts) {
            clocks.assign(nodes.size(), {});
            round = -1;
        }
    }
    return clocks;
}

std::vector<ClockOffset> glanceAtClocks(Cluster& cluster, const NodeSet& nodes)
{
    struct Asked {
        Duration sent{};
        int answers = 0;
    };
    std::vector<ClockOffset> clocks(nodes.size());
    std::map<std::size_t, Asked> asked;
    for (const std::size_t node : nodes) {
        cluster.send(node, wire::Ping{asked[node].sent = monotonicNow()});
    }
    StallWatch stalls;
    for (Duration limit = monotonicNow() + longestGlance; !asked.empty() && monotonicNow() < limit;
         limit += stalls.take()) {
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        const std::optional<Cluster::Event> event = cluster.listen(nodes);
        if (!event) {
            std::erase_if(asked,
                          [&](const auto& one) { return cluster.lossOf(one.first) || cluster.isCutOff(one.first); });
            continue;
        }
        const auto* pong = std::get_if<wire::Pong>(&event->report);
        const auto found = asked.find(event->node);
        if (pong == nullptr || found == asked.end() || found->second.sent != pong->sent) {
            continue;
        }
        improve(clocks[event->place], *pong, event->arrived);
        if (++found->second.answers < rounds / 2) {
            cluster.send(event->node, wire::Ping{found->second.sent = monotonicNow()});
        } else {
            asked.erase(found);
        }
    }
    return clocks;
}

} // namespace fg
