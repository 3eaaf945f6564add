#include "core/conduct/clocks.h"

namespace fg {
namespace {

constexpr int rounds = 6;
/// By then a link that is cut has been found so.
constexpr Duration patience = wire::silenceLimit + (3 * wire::heartbeat);

void pingAll(Cluster& cluster, const NodeSet& nodes, std::vector<ClockOffset>& clocks)
{
    std::map<std::size_t, Duration> sent;
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        cluster.send(nodes[place], wire::Ping{sent[place] = monotonicNow()});
    }
    for (Duration since = monotonicNow(); !sent.empty() && monotonicNow() < since + patience;) {
        since = cluster.cuts().size() > 0 ? monotonicNow() : since;
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        const std::optional<Cluster::Event> event = cluster.listen(nodes);
        if (!event) {
            std::erase_if(sent, [&](const auto& ping) { return cluster.lossOf(nodes[ping.first]) != nullptr; });
            continue;
        }
        const auto* pong = std::get_if<wire::Pong>(&event->report);
        if (const auto ping = sent.find(event->place);
            pong != nullptr && ping != sent.end() && ping->second == pong->sent) {
            if (const Duration roundTrip = event->arrived - pong->sent; roundTrip < clocks[event->place].roundTrip) {
                clocks[event->place] = {pong->agentClock - (pong->sent + (roundTrip / 2)), roundTrip};
            }
            sent.erase(ping);
        }
    }
    for (const auto& [place, time] : sent) {
        cluster.giveUp(nodes[place], nonsenseFromAgent("no reading of its clock"));
    }
}

} // namespace

std::vector<ClockOffset> measureClocks(Cluster& cluster, const NodeSet& nodes)
{
    std::vector<ClockOffset> clocks(nodes.size());
    SleepWatch sleep;
    for (int round = 0; round < rounds; ++round) {
        const std::size_t cuts = cluster.cuts().total();
        pingAll(cluster, nodes, clocks);
        // Readings from before a long pause no longer hold.
        if (sleep.take() > 0ns || cluster.cuts().total() != cuts) {
            clocks.assign(nodes.size(), {});
            round = -1;
        }
    }
    return clocks;
}

} // namespace fg
