#include "agents/load/ceiling.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// The best tick counts: whatever else runs on the node can only lower it.
constexpr Timeline timeline{.duration = 120ms, .interval = 30ms};

} // namespace

Facts measureCeiling(const WorkloadSettings& settings, CrewOrders orders)
{
    const Workloads workloads = makeWorkloads(WorkloadSettings("block", settings.kind().flatOut(settings)), 0);
    orders.dataset = nullptr;
    orders.dry = true;
    Load load(workloads, timeline);
    runCrew(workloads, load, orders, [&](const std::string& /*engineDetail*/) { load.start(monotonicNow()); });
    Tally best;
    while (const std::optional<Interval> tick = load.collect(monotonicNow())) {
        Tally all;
        for (const auto& [name, tally] : tick->ops) {
            all.count += tally.count;
            all.bytes += tally.bytes;
        }
        best = all.count > best.count ? all : best;
    }
    // Requests so large that none was done in a tick, or a /dev/null that this engine cannot use.
    if (best.count == 0 || load.hasTrouble()) {
        return {};
    }
    const auto perSecond = [](std::uint64_t amount) {
        return fmt::format("{:.0f}", static_cast<double>(amount) / toSeconds(timeline.interval));
    };
    return {{fact::ceilingIops, perSecond(best.count)}, {fact::ceilingBytesPerSecond, perSecond(best.bytes)}};
}

} // namespace fg
