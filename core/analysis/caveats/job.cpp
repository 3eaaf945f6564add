#include "core/analysis/caveats/real_gpus.h"
#include "core/analysis/caveats/rules.h"
#include "core/record/gpu_time.h"
#include "core/record/job_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::caveat {
namespace {

double secondsIn(const Interval& interval, std::string_view counter)
{
    const auto found = interval.counters.find(counter);
    return found == interval.counters.end() ? 0 : static_cast<double>(found->second) / 1e9;
}

} // namespace

Message notLinked(const Result& result)
{
    const std::vector<RunNode>& nodes = result.run.nodes;
    const auto failed = [](const RunNode& node) { return node.facts.contains(fact::jobUnlinked); };
    // The node that was called knows only that no call came.
    auto witness = std::ranges::find_if(nodes, [&](const RunNode& node) {
        return failed(node) && !node.fact(fact::jobUnlinked).starts_with("was not reached");
    });
    witness = witness != nodes.end() ? witness : std::ranges::find_if(nodes, failed);
    if (witness == nodes.end()) {
        return std::nullopt;
    }
    return fmt::format("The nodes could not link, so each went its own pace, with no collective, and one job would "
                       "stall at least as much: {} {}. Set interface to one that all nodes have and reach each other "
                       "on, or allow TCP between them and exclude this run; or accept it with meet = \"node\".",
                       witness->host, witness->fact(fact::jobUnlinked));
}

double unaccountedShare(const Result& result, const WorkloadSettings& settings)
{
    const auto nodes = static_cast<double>(result.run.nodes.size());
    const Interval& pooled = result.pooled;
    const double whole = toSeconds(pooled.length) * nodes;
    const double lost = whole - secondsIn(pooled, busyCounterIn(pooled)) - secondsIn(pooled, stallCounterIn(pooled));
    // The wait for the first batch is left out on purpose.
    const Duration startUp = static_cast<std::int64_t>(settings.count("readers")) * settings.time("step_time");
    const double excused = toSeconds(std::max(startUp - settings.time("warmup"), 0ns));
    return whole > 0 ? (lost - (excused * nodes)) / whole : 0;
}

Message linksLate(const Result& result)
{
    const std::optional<WorkloadSettings> settings = settingsOf(result.run);
    if (!isOneJob(result.run) || !settings || !result.pooled.counters.contains(heldOthersCounter)) {
        return std::nullopt;
    }
    const double share = unaccountedShare(result, *settings);
    if (share <= 0.1) {
        return std::nullopt;
    }
    return fmt::format("The GPUs spent {:.0f}% of the time waiting for word from other nodes. That is not counted as "
                       "stall, but the storage was asked for so much less. Use a faster interface or quieter nodes{}.",
                       100 * share, settings->isSet("collective") ? "" : ", or raise prefetch");
}

} // namespace fg::caveat
