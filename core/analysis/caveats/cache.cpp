#include "core/analysis/caveats/rules.h"
#include "core/measure/units.h"
#include "core/record/data_facts.h"
#include "core/record/remote_mount.h"

#include <fmt/core.h>

namespace fg::caveat {
namespace {

double bytesRead(const Interval& interval)
{
    const auto reads = interval.ops.find("read");
    return reads == interval.ops.end() ? 0 : static_cast<double>(reads->second.bytes);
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

} // namespace

Message cacheServed(const Result& result)
{
    const Run& run = result.run;
    const std::string cache = run.lead().setting("cache");
    for (const RunNode& node : run.nodes) {
        if (node.fact(fact::mountType) == "tmpfs" && bytesRead(result.pooled) == 0 &&
            result.pooled.ops.contains("write")) {
            return fmt::format("Writes went to memory (tmpfs on {}). To measure storage, use another path.", node.host);
        }
    }
    if (cache == "warm" || bytesRead(result.pooled) == 0) {
        return std::nullopt;
    }
    Reuse reuse = reuseIn(run);
    // From the second epoch on, a node meets files that it has read before.
    if (run.nodes.front().fact(fact::datasetShared) == "true" && run.lead().kind == "training") {
        reuse.after = std::max(0.25, 1 / static_cast<double>(run.nodes.size()));
    }
    for (std::size_t index = 0; index < run.nodes.size(); ++index) {
        const RunNode& node = run.nodes[index];
        if (const double percent = node.number(fact::cachedPercent).value_or(0); percent > 10) {
            return fmt::format(
                "Reads came from memory: {:.0f}% of the dataset stayed in the page cache ({} on {}). To measure "
                "storage, use a path whose cache can be emptied.",
                percent, node.fact(fact::mountType), node.host);
        }
        const double dataset = node.number(fact::datasetBytes).value_or(0);
        const double read =
            bytesRead(result.nodes[index]) + (bytesRead(result.warmup) / static_cast<double>(run.nodes.size()));
        if (cache == "cold" && dataset > 0 && reuse.popular * dataset < node.number(fact::memoryBytes).value_or(0) &&
            read > reuse.after * dataset) {
            return fmt::format("With warm-up, {} read {:.1f} times its dataset, {} in memory, so some reads came from "
                               "there. Set cache = \"direct\"{}.",
                               node.host, read / dataset, reuse.popular < 1 ? "whose popular blocks fit" : "which fits",
                               reuse.popular > 0 && hasDatasetSize(run) ? ", or raise dataset_size" : "");
        }
    }
    return std::nullopt;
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
