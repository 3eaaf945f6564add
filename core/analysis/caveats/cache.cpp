#include "core/analysis/caveats/rules.h"
#include "core/analysis/path_traffic.h"
#include "core/measure/units.h"
#include "core/record/data_facts.h"
#include "core/record/remote_mount.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/system.h"

#include <fmt/core.h>

namespace fg::caveat {
namespace {

double bytesRead(const Interval& interval)
{
    return bytesOf(interval, "read");
}

/// How a pattern meets its own tracks, in shares of the dataset.
struct Reuse {
    /// How much can be read before a fair part of it has been read before.
    double after = 1;
    /// How much must fit in memory for that to matter.
    double popular = 1;
};

Reuse reuseIn(const Run& run)
{
    // Random reads do so long before one whole pass: after a quarter, a fifth of them do.
    constexpr double random = 0.25;
    const std::string pattern = run.lead().setting("pattern");
    if (pattern == "zipf") {
        // From a skew of 1, a handful of blocks take much of the load whatever the dataset's size.
        const std::optional<WorkloadSettings> settings = settingsOf(run);
        const double spread = settings ? std::max(0.0, 1 - settings->decimal("zipf_skew")) : 0;
        return {random * spread, spread};
    }
    if (pattern == "hotspot") {
        const auto data = static_cast<double>(countSetting(run, "hot_data_percent"));
        const auto requests = static_cast<double>(countSetting(run, "hot_request_percent"));
        return data < requests ? Reuse{random * data / requests, data / 100} : Reuse{random};
    }
    return {pattern == "random" ? random : 1};
}

/// Other kinds, and a user's own dataset, have their size from elsewhere.
bool hasDatasetSize(const Run& run)
{
    return run.lead().kind == "block" ||
           (run.lead().kind == "training" && run.nodes.front().fact(fact::sourceDigest).empty());
}

std::string_view remedyForUnflushed(const Run& run)
{
    if (flushesAtEnd(run)) {
        return "The run ended before its final flush.";
    }
    return run.lead().kind == "block" ? "Set cache = \"direct\", or fsync_at_end = true." : "Set cache = \"direct\".";
}

/// A block that is written again before it is synced reaches the storage only once.
Message mergedWrites(const Result& result)
{
    const Run& run = result.run;
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    const double dataset = settings ? static_cast<double>(settings->dataset().size().count) : 0;
    const Tally& writes = result.pooled.ops.at("write");
    const double each =
        static_cast<double>(writes.bytes) / static_cast<double>(std::max<std::uint64_t>(writes.count, 1));
    double unsynced = static_cast<double>(writes.bytes) / static_cast<double>(run.nodes.size());
    if (const std::size_t every = countSetting(run, "fsync_every"); every > 0 && settings) {
        unsynced = std::min(
            unsynced, each * static_cast<double>(every * settings->dataset().files * countSetting(run, "workers")));
    }
    if (dataset == 0 || countSetting(run, "fsync_every") == 1 || unsynced <= reuseIn(run).after * dataset) {
        return std::nullopt;
    }
    return fmt::format(
        "A node wrote {:.2g} times its dataset between syncs, so writes to the same blocks merged in the "
        "page cache, and the storage got fewer than were counted. Set cache = \"direct\", or raise "
        "dataset_size.",
        unsynced / dataset);
}

/// How far a `cold` run got through a dataset whose popular part fits in the node's memory.
struct Rereading {
    Reuse reuse;
    /// With warm-up.
    double passes = 0;
};

std::optional<Rereading> rereadingOn(const Result& result, std::size_t index)
{
    const Run& run = result.run;
    const RunNode& node = run.nodes[index];
    const double dataset = node.number(fact::datasetBytes).value_or(0);
    if (run.lead().setting("cache") != "cold" || dataset <= 0 || index >= result.nodes.size()) {
        return std::nullopt;
    }
    const auto nodes = static_cast<double>(run.nodes.size());
    Reuse reuse = reuseIn(run);
    // From the second epoch on, a node meets files that it has read before.
    if (run.nodes.front().fact(fact::datasetShared) == "true" && run.lead().kind == "training") {
        reuse.after = std::max(0.25, 1 / nodes);
    }
    if (reuse.popular * dataset >= node.number(fact::memoryBytes).value_or(0)) {
        return std::nullopt;
    }
    return Rereading{reuse, (bytesRead(result.nodes[index]) + (bytesRead(result.warmup) / nodes)) / dataset};
}

/// ZFS keeps its ARC beside the page cache, and before 2.3 uses it for O_DIRECT too.
bool cachesAnyway(const RunNode& node)
{
    return node.fact(fact::mountType) == "zfs";
}

/// Whether the watched servers sent what was read without their drives reading it. A server that sent little has no
/// part in this candidate, and one with little in its page cache reads its drives past the kernel's counters.
std::optional<std::string> heldByServers(const Result& result)
{
    double sent = 0;
    double fromDrives = 0;
    double cached = 0;
    for (const NodeGists& server : result.seen ? std::span(result.seen->nodes) : std::span<const NodeGists>()) {
        const Gist* cache = server.find(sig::pageCacheBytes);
        const std::optional<double> drives = countedBytes(result, &server, sig::diskReadBytes);
        if (server.node.isServer && cache != nullptr && drives) {
            sent += std::max(countedBytes(result, &server, sig::netTxBytes).value_or(0),
                             countedBytes(result, &server, sig::rdmaTxBytes).value_or(0));
            fromDrives += *drives;
            cached += cache->most;
        }
    }
    double dataset = 0;
    for (const RunNode& node : result.run.nodes) {
        dataset =
            (node.fact(fact::datasetShared) == "true" ? 0 : dataset) + node.number(fact::datasetBytes).value_or(0);
    }
    const double read = bytesRead(result.pooled);
    if (isCompressible(result.run) || dataset <= 0 || sent < read / 2 || fromDrives >= read / 4 ||
        cached < dataset / 2) {
        return std::nullopt;
    }
    return fmt::format("The servers' drives gave only {} of the {} that were read: the dataset of {} lay in the "
                       "servers' page cache.",
                       format(fromDrives, Unit::Size), format(read, Unit::Size), format(dataset, Unit::Size));
}

Message writesToMemory(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (node.fact(fact::mountType) == "tmpfs" && result.pooled.ops.contains("write")) {
            return fmt::format("Writes went to memory (tmpfs on {}). To measure storage, use another path.", node.host);
        }
    }
    return std::nullopt;
}

} // namespace

Message cacheServed(const Result& result)
{
    const Run& run = result.run;
    const std::string cache = run.lead().setting("cache");
    if (bytesRead(result.pooled) == 0) {
        return writesToMemory(result);
    }
    if (cache == "warm") {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < run.nodes.size(); ++index) {
        const RunNode& node = run.nodes[index];
        if (const double percent = node.number(fact::cachedPercent).value_or(0); percent > 10) {
            return fmt::format(
                "Reads came from memory: {:.0f}% of the dataset stayed in the page cache ({} on {}). To measure "
                "storage, use a path whose cache can be emptied.",
                percent, node.fact(fact::mountType), node.host);
        }
        if (node.fact(fact::mountType) == "tmpfs" && accountsForItsBytes(run)) {
            return fmt::format("Reads came from memory (tmpfs on {}). To measure storage, use another path.",
                               node.host);
        }
        if (const std::optional<Rereading> cold = rereadingOn(result, index);
            cold && cold->passes > cold->reuse.after) {
            return fmt::format("With warm-up, {} read {:.1f} times its dataset, {} in memory, so some reads came from "
                               "there. Set cache = \"direct\"{}.",
                               node.host, cold->passes,
                               cold->reuse.popular < 1 ? "whose popular blocks fit" : "which fits",
                               cold->reuse.popular > 0 && hasDatasetSize(run) ? ", or raise dataset_size" : "");
        }
    }
    if (const std::optional<ReadsReached> reached = leastReached(result); reached && reached->fellShort()) {
        return fmt::format("{} read {}, but only {} came from the storage, by the path's counters. {}",
                           run.nodes[reached->node].host, format(reached->read, Unit::Size),
                           format(reached->counted, Unit::Size),
                           cache == "direct" ? "This file system caches in spite of O_DIRECT: turn that off, or use "
                                               "more data than its cache holds."
                                             : "Set cache = \"direct\".");
    }
    return std::nullopt;
}

Message smallDataset(const Result& result)
{
    const Run& run = result.run;
    if (run.lead().setting("cache") == "warm" || bytesRead(result.pooled) == 0 || !accountsForItsBytes(run)) {
        return std::nullopt;
    }
    const std::string_view remedy = hasDatasetSize(run) ? "Raise dataset_size" : "Use more data";
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        const RunNode& node = run.nodes[index];
        const double dataset = node.number(fact::datasetBytes).value_or(0);
        const double memory = node.number(fact::memoryBytes).value_or(0);
        // Half way there, a candidate that is twice as fast would be reading from memory.
        const std::optional<Rereading> cold = rereadingOn(result, index);
        const bool nearlyReread = cold && dataset < memory && cold->passes > cold->reuse.after / 2;
        if (nearlyReread || (cachesAnyway(node) && dataset > 0 && dataset < memory)) {
            return fmt::format("The dataset of {} fits in the {} of memory of {}, {}. {}, to five times that memory.",
                               format(dataset, Unit::Size), format(memory, Unit::Size), node.host,
                               nearlyReread
                                   ? "so the faster the storage, the more of it is read again from there"
                                   : "where this file system has a cache that feedgauge can neither see nor empty",
                               remedy);
        }
    }
    const std::optional<std::string> evidence = heldByServers(result);
    return evidence ? Message(fmt::format("{} {}, to well over their memory.", *evidence, remedy)) : std::nullopt;
}

Message cacheNotWarm(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (const double percent = node.number(fact::cachedPercent).value_or(100);
            percent < 90 && result.run.lead().setting("cache") == "warm") {
            return fmt::format(
                "Only {:.0f}% of the dataset was in the page cache of {} after filling it. {} cache = \"cold\".",
                percent, node.host, hasDatasetSize(result.run) ? "Lower dataset_size, or set" : "Set");
        }
    }
    return std::nullopt;
}

Message attributesCached(const Result& result)
{
    // Less than a request and its answer take on the quickest fabric, with the file system's work at both ends.
    constexpr Duration tooQuick = 10us;
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        const RunNode& node = result.run.nodes[index];
        for (const char* name : {"stat", "open"}) {
            const auto found = result.nodes[index].ops.find(name);
            const Duration median =
                found == result.nodes[index].ops.end() ? never : found->second.latency.percentile(50).value_or(never);
            if (median < tooQuick && result.run.lead().kind == "metadata" &&
                isRemoteMount(node.fact(fact::mountType)) && !usesNullEngine(result.run)) {
                return fmt::format("The median {} on {} took {}, so its own cache answered, and not the server. Set "
                                   "dataset_files to more than a node looks up in all its runs.",
                                   name, node.host, format(median));
            }
        }
    }
    return std::nullopt;
}

Message unflushedWrites(const Result& result)
{
    const Run& run = result.run;
    if (run.lead().setting("cache") == "direct" || !result.pooled.ops.contains("write") || usesNullEngine(run)) {
        return std::nullopt;
    }
    if (savesCheckpoints(run)) {
        return std::nullopt;
    }
    if (flushesAtEnd(run) && run.state == RunState::Complete) {
        return mergedWrites(result);
    }
    const double synced = completedIn(result.pooled, "fsync") * static_cast<double>(countSetting(run, "fsync_every"));
    const double writes = completedIn(result.pooled, "write");
    if (synced > 0 && synced >= 0.9 * writes) {
        return mergedWrites(result);
    }
    return fmt::format("Writes went to the page cache and {} not flushed, so they may measure memory. {}",
                       synced > 0 ? fmt::format("about {:.0f}% were", 100 * (1 - (synced / writes))) : "were",
                       remedyForUnflushed(run));
}

} // namespace fg::caveat
