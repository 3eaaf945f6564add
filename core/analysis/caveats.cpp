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
        const double read =
            bytesRead(result.nodes[index]) + (bytesRead(result.warmup) / static_cast<double>(run.nodes.size()));
        // Random reads meet their own tracks long before one whole pass: after a quarter, a fifth of them do.
        const double coldShare = run.lead().setting("pattern") == "random" ? 0.25 : 1;
        if (cache == "cold" && dataset > 0 && dataset < node.number(fact::memoryBytes).value_or(0) &&
            read > coldShare * dataset) {
            return fmt::format(
                "With warm-up, {} read {:.1f} times its dataset, which fits in memory, so some reads came from "
                "there. Raise dataset_size, or set cache = \"direct\".",
                node.host, read / dataset);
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
    return missingMount(result.run.nodes);
}

Message freeze(const Result& result)
{
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        // A gap alone can be a slow rate or a long step. In a freeze, something waited all through it.
        const Interval& node = result.nodes[index];
        const auto gap = static_cast<double>(node.flow.longestGap.count());
        for (const std::string operation : {"read", "write", "open"}) {
            if (node.flow.longestGap >= 1s && valueOf(operation + ".max", node) > gap / 2) {
                return fmt::format("Nothing completed on {} for {}. Percentiles can hide that: look at the plots, and "
                                   "ask the vendor why.",
                                   result.run.nodes[index].host, format(node.flow.longestGap));
            }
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
    // Batches come in bursts of up to this many, so over few steps stall depends on where the run happens to end.
    const Run& run = result.run;
    const std::size_t burst = countSetting(run, "readers") * countSetting(run, "prefetch");
    const auto steps = result.pooled.ops.find("step");
    if (const std::size_t count = steps == result.pooled.ops.end() ? 0 : steps->second.count / run.nodes.size();
        count < 5 * burst) {
        return fmt::format("Stall rests on only {}, with up to {} batches prefetched. Raise duration.",
                           plural(count, "step"), burst);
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
    Rule{"null_engine", nullEngine},
    Rule{"not_mounted", notMounted},
    Rule{"cache_served", cacheServed},
    Rule{"cache_not_warm", cacheNotWarm},
    Rule{"unflushed_writes", unflushedWrites},
    Rule{"unfinished_work", unfinishedWork},
    Rule{"freeze", freeze},
    Rule{"too_few_samples", tooFewSamples},
    Rule{"engine_fallback", engineFallback},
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
