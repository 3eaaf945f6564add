#include "core/analysis/client.h"

#include "core/analysis/caveats/rules.h"
#include "core/analysis/path_traffic.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/remote_mount.h"
#include "core/record/signals/system.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::caveat {
namespace {

/// Bytes per second. Without AVX2, a thread makes about 12 GB of data a second, and it must submit them too.
constexpr double mostForOneThread = 8e9;

/// The time in which requests were sent: a final flush is not part of it.
double loadSeconds(const Result& result)
{
    const std::optional<WorkloadSettings> settings = settingsOf(result.run);
    return toSeconds(std::min(result.pooled.length, settings ? settings->time("duration") : never));
}

/// Such requests complete inside the call that submits them, so the true depth is about 1.
bool completesInMemory(const Result& result)
{
    const std::string cache = result.run.lead().setting("cache");
    return cache == "warm" || usesNullEngine(result.run) || cacheServed(result) ||
           (cache != "direct" && result.pooled.ops.contains("write"));
}

Tally sumOf(const Interval& interval, std::initializer_list<std::string> series)
{
    Tally sum;
    for (const std::string& name : series) {
        if (const auto found = interval.ops.find(name); found != interval.ops.end()) {
            sum.merge(found->second);
        }
    }
    return sum;
}

/// By more than random arrivals can.
bool fallsShort(double done, double due)
{
    return due - done > std::max(0.05 * due, 4 * std::sqrt(due));
}

Message serialisedRanks(const Run& run)
{
    const Stream& stream = run.lead();
    const auto node =
        std::ranges::find(run.nodes, "io_uring", [](const RunNode& each) { return each.fact(fact::engine); });
    if (node == run.nodes.end() || !savesCheckpoints(run) || stream.setting("layout") != "shared" ||
        stream.setting("cache") == "direct" || countSetting(run, "ranks") <= countSetting(run, "workers")) {
        return std::nullopt;
    }
    return fmt::format("{} wrote one file through the page cache with io_uring, whose kernel workers take such writes "
                       "one at a time, so its ranks took turns. Set engine = \"sync\".",
                       node->host);
}

/// Workers that share too few CPUs each take less than a whole one. A node that others keep busy is no proof: the
/// agent's waits for storage may still be most of its time.
std::string fullNode(const Result& result, std::size_t node)
{
    const NodeGists* seen = seenOn(result, node);
    const Gist* percent = seen != nullptr ? seen->find(sig::cpuBusyPercent) : nullptr;
    const Gist* cores = seen != nullptr ? seen->find(sig::cpuBusyCores) : nullptr;
    const Interval& own = result.nodes[node];
    if (percent == nullptr || cores == nullptr || percent->mean <= 90 || own.length <= 0ns) {
        return {};
    }
    const double agents = toSeconds(Duration(counterIn(own, agentCpuCounter).value_or(0))) / toSeconds(own.length);
    return agents > cores->mean / 2 ? fmt::format("had its CPUs {:.0f}% busy, {:.1f} of {:.1f} cores with the workload",
                                                  percent->mean, agents, cores->mean)
                                    : "";
}

/// The agent's lateness is in no latency, but it changes the load that the storage got.
Message replayLate(const Result& result)
{
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const Tally work = sumOf(result.nodes[node], {"read", "write"});
        const Duration late = work.lateness.percentile(99).value_or(0ns);
        if (late > 1ms && late > work.latency.percentile(99).value_or(never)) {
            return fmt::format("{} sent one request in 100 over {} late, so the timing was not the trace's. Use more "
                               "workers or a quieter node, or lower speed.",
                               result.run.nodes[node].host, format(late));
        }
    }
    return std::nullopt;
}

} // namespace

double checkpointRate(const Interval& node)
{
    const auto active = node.counters.find(checkpointActiveCounter);
    const auto writes = node.ops.find("write");
    if (active == node.counters.end() || active->second == 0 || writes == node.ops.end()) {
        return 0;
    }
    return 1e9 * static_cast<double>(writes->second.bytes) / static_cast<double>(active->second);
}

Message depthNotReached(const Result& result)
{
    const Run& run = result.run;
    if (!run.lead().setting("rate").empty() || completesInMemory(result)) {
        return std::nullopt;
    }
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const ClientLoad load = clientLoadOf(result, node);
        if (!load.depthAsked || !load.depthReached) {
            continue;
        }
        const double reached = *load.depthReached * toSeconds(result.pooled.length) / loadSeconds(result);
        if (*load.depthAsked > 1 && reached < *load.depthAsked / 2) {
            return fmt::format("{} kept only {} requests in flight, of the {} that were asked for, so the storage may "
                               "have more to give. {}",
                               run.nodes[node].host, depthText(reached), *load.depthAsked,
                               run.lead().setting("cache") == "direct"
                                   ? "Spread the depth over more workers, or try another engine."
                                   : "Read-ahead can do that: set cache = \"direct\".");
        }
    }
    return std::nullopt;
}

Message clientBound(const Result& result)
{
    const Run& run = result.run;
    if (run.lead().setting("cache") == "warm" || usesNullEngine(run)) {
        return std::nullopt;
    }
    const std::string poll = run.lead().setting("poll");
    const bool sleeps = poll.empty() || poll == "none";
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const ClientLoad load = clientLoadOf(result, node);
        // A command is there to use the node.
        if (const std::string full = sleeps && run.lead().kind != "command" ? fullNode(result, node) : "";
            !full.empty()) {
            return fmt::format("{} {}, so this may measure the client. Use more nodes, or ones with more CPUs.",
                               run.nodes[node].host, full);
        }
        std::string evidence;
        if (const double used = load.ceilingUsedPercent.value_or(0); used > 50) {
            evidence = fmt::format("did {:.0f}% of what it can do with no storage at all", used);
        } else if (const double busy = load.busiestWorkerPercent.value_or(0); busy > 90 && sleeps) {
            evidence = fmt::format("had a worker that took {:.0f}% of a CPU", busy);
        } else if (const double rate = checkpointRate(result.nodes[node]); rate > mostForOneThread) {
            return fmt::format("{} wrote its checkpoints at {}, which is near what one thread can make, so this may "
                               "measure the client. Use the checkpoint kind with more workers.",
                               run.nodes[node].host, format(rate, Unit::BytesPerSecond));
        }
        if (!evidence.empty()) {
            return fmt::format("{} {}, so this may measure the client. {}", run.nodes[node].host, evidence,
                               gpuCount(run) > 0 ? "Spread the GPUs over more nodes, or raise read_size."
                                                 : "Use more workers.");
        }
    }
    return std::nullopt;
}

Message agentLate(const Result& result)
{
    if (result.run.lead().kind == "trace") {
        return replayLate(result);
    }
    const std::optional<WorkloadSettings> settings = settingsOf(result.run);
    if (!settings || !settings->isSet("rate")) {
        return std::nullopt;
    }
    // Other kinds pace whole queries or restores, which are what governs them.
    const bool isBlock = settings->kind().name == "block";
    const std::string governing = settings->kind().governingMetric(*settings);
    const std::string series = governing.substr(0, governing.find('.'));
    const double due = (isBlock ? operationsPerSecond(*settings) : settings->decimal("rate")) * loadSeconds(result);
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const Tally work = isBlock ? sumOf(result.nodes[node], {"read", "write"}) : sumOf(result.nodes[node], {series});
        const Duration late = work.lateness.percentile(99).value_or(0ns);
        const auto done = static_cast<double>(work.count);
        const bool missed = fallsShort(done, due);
        // Against the time in the storage: requests that were never sent are in the latency, whoever was at fault.
        const Duration storage = (missed ? work.service : work.latency).percentile(99).value_or(never);
        if (late > storage && (late > 1ms || missed)) {
            return fmt::format("{} sent one request in 100 over {} late{}, so the load was not the one asked for. Use "
                               "more workers or a quieter node{}.",
                               result.run.nodes[node].host, format(late),
                               missed ? fmt::format(" and reached {:.0f}% of the rate", 100 * done / due) : "",
                               settings->isSet("poll") ? "" : ", or set poll = \"spin\"");
        }
    }
    return std::nullopt;
}

Message serialisedWrites(const Result& result)
{
    const std::optional<WorkloadSettings> settings = settingsOf(result.run);
    if (settings && settings->kind().name == "checkpoint") {
        return serialisedRanks(result.run);
    }
    if (!settings || settings->kind().name != "block") {
        return std::nullopt;
    }
    const std::uint64_t files = settings->dataset().files;
    const double writeShare = 1 - (static_cast<double>(settings->count("read_percent")) / 100);
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        const RunNode& node = result.run.nodes[index];
        const ClientLoad load = clientLoadOf(result, index);
        const double writes = writeShare * load.depthReached.value_or(load.depthAsked.value_or(0));
        if (node.fact(fact::engine) == "io_uring" && settings->choice("cache") != "direct" && writes > 1.5) {
            return fmt::format(
                "{} wrote through the page cache with io_uring, whose kernel workers take many such writes "
                "one at a time, so the storage saw less than the depth. Leave engine out.",
                node.host);
        }
        if (node.fact(fact::engine) == "sync" && isRemoteMount(node.fact(fact::mountType)) &&
            std::round(writes) > static_cast<double>(files)) {
            return fmt::format("{} had {:.0f} writes in flight to {}, and with the sync engine {} may take a file's "
                               "writes one at a time. Raise files.",
                               node.host, writes, plural(files, "file"), node.fact(fact::mountType));
        }
    }
    return std::nullopt;
}

Message engineFallback(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (const std::string reason = node.fact(fact::engineFallback); !reason.empty()) {
            return fmt::format(
                "{} used the thread pool, because {}. That costs more CPU, and some file systems then take "
                "writes one at a time. Give all candidates the same engine.",
                node.host, reason);
        }
    }
    return std::nullopt;
}

} // namespace fg::caveat
