#include "core/analysis/metric.h"
#include "core/analysis/result.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

using Message = std::optional<std::string>;

double bytesRead(const Interval& interval)
{
    const auto reads = interval.ops.find("read");
    return reads == interval.ops.end() ? 0 : static_cast<double>(reads->second.bytes);
}

Message cacheServed(const Result& result)
{
    const Run& run = result.run;
    const std::string cache = run.lead().setting("cache");
    if (cache == "warm" || bytesRead(result.pooled) == 0) {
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
        const double dataset = node.number(fact::datasetBytes).value_or(0);
        if (cache == "cold" && dataset > 0 && dataset < node.number(fact::memoryBytes).value_or(0) &&
            bytesRead(result.nodes[index]) > dataset) {
            return fmt::format(
                "{} read its dataset {:.1f} times over, and it fits in memory, so only the first pass was "
                "surely cold. Raise dataset_size, or set cache = \"direct\".",
                node.host, bytesRead(result.nodes[index]) / dataset);
        }
    }
    return std::nullopt;
}

Message cacheNotWarm(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (const double percent = node.number(fact::cachedPercent).value_or(100);
            percent < 90 && result.run.lead().setting("cache") == "warm") {
            return fmt::format("Only {:.0f}% of the dataset was in the page cache of {} after filling it. Lower "
                               "dataset_size, or set cache = \"cold\".",
                               percent, node.host);
        }
    }
    return std::nullopt;
}

Message unflushedWrites(const Result& result)
{
    if (result.run.lead().setting("cache") == "direct" || !result.pooled.ops.contains("write")) {
        return std::nullopt;
    }
    return "Writes went to the page cache and were not flushed, so they may measure memory. Set cache = \"direct\".";
}

Message notMounted(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        const std::string path = node.fact(fact::path);
        if (node.fact(fact::mountPoint) == "/" && (path.starts_with("/mnt/") || path.starts_with("/media/"))) {
            return fmt::format(
                "Nothing is mounted at {} on {}, so its boot disk was measured. Mount the storage, exclude "
                "this run and run the plan again.",
                path, node.host);
        }
    }
    return std::nullopt;
}

Message engineFallback(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (const std::string reason = node.fact(fact::engineFallback); !reason.empty()) {
            return fmt::format("{} used the thread pool, because {}. That costs more CPU per operation; allow io_uring "
                               "if the node's CPUs were the limit.",
                               node.host, reason);
        }
    }
    return std::nullopt;
}

Message nullEngine(const Result& result)
{
    if (result.run.lead().setting("engine") != "null") {
        return std::nullopt;
    }
    return "The null engine touches no storage, so these figures are the agent's own. Leave engine out to measure the "
           "candidate.";
}

Message tooFewSamples(const Result& result)
{
    for (const char* name : {"read.p99", "write.p99"}) {
        if (const std::optional<Metric> metric = Metric::named(name); metric && metric->hasFewSamples(result.pooled)) {
            return fmt::format("Fewer than {} samples lie beyond {}. Raise duration or rate.", enoughSamplesBeyond,
                               metric->label());
        }
    }
    return std::nullopt;
}

Message unfinishedWork(const Result& result)
{
    // Every run ends with its depth in flight. That is news when it decides p99, or includes the run's slowest
    // operation.
    const Duration oldest = result.pooled.flow.oldest;
    for (const auto& [operation, tally] : result.pooled.ops) {
        for (const auto& [statistic, least] : {std::pair{".p99", 100ms}, {".max", 1000ms}}) {
            if (const auto metric = Metric::named(operation + statistic);
                metric && metric->isLowerBound(result.pooled) && oldest > least) {
                return fmt::format(
                    "At the end, {} were unfinished or overdue, for up to {}, so latencies are lower bounds. The "
                    "storage froze or could not keep up: look at the plots, or lower the rate.",
                    plural(tally.unfinished, operation), format(oldest));
            }
        }
    }
    return std::nullopt;
}

struct Rule {
    const char* code;
    Message (*find)(const Result&);
};

constexpr std::array rules{
    Rule{"null_engine", nullEngine},           Rule{"not_mounted", notMounted},
    Rule{"cache_served", cacheServed},         Rule{"cache_not_warm", cacheNotWarm},
    Rule{"unflushed_writes", unflushedWrites}, Rule{"unfinished_work", unfinishedWork},
    Rule{"too_few_samples", tooFewSamples},    Rule{"engine_fallback", engineFallback},
};

} // namespace

std::vector<Caveat> caveatsOf(const Result& result)
{
    std::vector<Caveat> caveats;
    for (const Rule& rule : rules) {
        if (Message message = rule.find(result)) {
            caveats.push_back({rule.code, std::move(*message)});
        }
    }
    return caveats;
}

} // namespace fg
