#include "core/analysis/caveats/rules.h"
#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/bucket_facts.h"
#include "core/record/fault_facts.h"
#include "core/record/flush.h"
#include "core/record/search.h"
#include "core/record/steady.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg::caveat {
namespace {

/// A training run may well end during one. That is news only if stall misses much of it, or none that it finished took
/// longer.
Message unfinishedCheckpoint(const Result& result)
{
    const bool isAllOfTheRun = result.run.lead().kind == "checkpoint";
    if (!isAllOfTheRun && !savesCheckpoints(result.run)) {
        return std::nullopt;
    }
    if (const auto stall = Metric::named("gpu.stall"); stall && stall->isLowerBound(result.pooled)) {
        return fmt::format("The run ended {} into a checkpoint for which the GPUs waited, so stall misses the rest of "
                           "that pause and is a lower bound. Raise duration, or checkpoint.every.",
                           format(result.pooled.flow.oldest));
    }
    for (const std::string name : {"save", "pause", "restore"}) {
        if (const auto metric = Metric::named(name + ".max"); metric && metric->isLowerBound(result.pooled)) {
            return fmt::format("The run ended {} into a checkpoint, so {} is a lower bound. {}",
                               format(result.pooled.flow.oldest), metric->label(),
                               isAllOfTheRun ? "Run the plan again." : "Raise duration.");
        }
    }
    return std::nullopt;
}

/// A search asks only how busy the GPUs were.
bool percentilesMatter(const Run& run)
{
    return !busySought(run);
}

} // namespace

Message unfinishedWork(const Result& result)
{
    if (Message message = unfinishedCheckpoint(result)) {
        return message;
    }
    const bool isReplay = result.run.lead().setting("timing") == "recorded";
    const bool paced = isReplay || !result.run.lead().setting("rate").empty();
    // Every run ends with its depth in flight. That is news when it decides p99, or includes the run's slowest
    // operation.
    for (const auto& [operation, tally] : result.pooled.ops) {
        if (operation == "metadata" || operation == "save" || operation == "pause" || operation == "collective" ||
            repeatsOtherSeries(operation)) {
            continue;
        }
        // The oldest of all may be a checkpoint.
        const Duration oldest = std::min(result.pooled.flow.oldest, tally.latency.max());
        for (const auto& [statistic, least] : {std::pair{".p99", 100ms}, {".max", 1000ms}}) {
            // At a set rate, a queue that decides the governing metric is news however young it is.
            const bool governs = paced && operation + statistic == result.run.lead().governingMetric;
            if (const auto metric = Metric::named(operation + statistic);
                metric && metric->isLowerBound(result.pooled) && (oldest > least || governs) &&
                (metric->statistic() == "max" || percentilesMatter(result.run))) {
                return fmt::format(
                    "At the end, {} {} unfinished or overdue, for up to {}, so latencies are lower bounds. The "
                    "storage froze or could not keep up: look at the plots{}.",
                    plural(tally.unfinished, operation), tally.unfinished == 1 ? "was" : "were", format(oldest),
                    paced && !isReplay ? ", or lower the rate" : "");
            }
        }
    }
    return std::nullopt;
}

Message freeze(const Result& result)
{
    const Run& run = result.run;
    // There it is what is measured.
    if (faultOf(run)) {
        return std::nullopt;
    }
    std::vector<std::string> operations{"read", "write", "open"};
    if (countSetting(run, "fsync_every") > 0 || run.state != RunState::Complete) {
        operations.emplace_back("fsync");
    }
    // Not the wait for a lock, which others may have held all the while, nor the deleting of a large checkpoint.
    if (run.lead().kind == "metadata") {
        operations.insert(operations.end(), {"create", "close", "stat", "list", "rename", "delete"});
    }
    for (std::size_t index = 0; index < result.nodes.size(); ++index) {
        // A final flush that ends is no freeze, however long: its time is in the throughput.
        const Interval& node = result.nodes[index];
        const double gap =
            run.nodes[index].number(fact::gapBeforeFlush).value_or(static_cast<double>(node.flow.longestGap.count()));
        // A gap alone can be a slow rate or a long step. In a freeze, something waited all through it.
        const auto waited = [&](const std::string& operation) { return valueOf(operation + ".max", node) > gap / 2; };
        if (gap >= 1e9 && std::ranges::any_of(operations, waited)) {
            return fmt::format("Nothing completed on {} for {}. Percentiles can hide that: look at the plots, and "
                               "ask the vendor why.",
                               run.nodes[index].host, format(gap, Unit::Nanoseconds));
        }
    }
    return std::nullopt;
}

Message notSteady(const Result& result)
{
    const std::optional<Settling> settling = settlingOf(result.run);
    if (!settling || settling->reached().value_or(true)) {
        return std::nullopt;
    }
    return fmt::format("Throughput was still not steady after {}, so the figures depend on when they were taken. Raise "
                       "steady_round, or look for other users of the storage.",
                       settling->text());
}

Message stillFilling(const Result& result)
{
    const Run& run = result.run;
    // A worker that has its files deletes one for each that it creates, and may be between the two.
    const double filling = completedIn(result.pooled, "create") - completedIn(result.pooled, "delete") -
                           static_cast<double>(countSetting(run, "workers") * run.nodes.size());
    const double all = completedIn(result.pooled, "metadata");
    if (all == 0 || filling <= 0.01 * all) {
        return std::nullopt;
    }
    return fmt::format("The workers were still making their files when warm-up ended, and {:.0f}% of the operations "
                       "went into that, so the mix was not the one asked for. Raise warmup, or lower files.",
                       100 * filling / all);
}

Message tooFewSamples(const Result& result)
{
    // Its figure is the slowest rank's time, and its requests are as many as its size makes them.
    if (result.run.lead().kind == "checkpoint" || result.run.state == RunState::Failed) {
        return std::nullopt;
    }
    std::string_view remedy = result.run.lead().setting("rate").empty() ? "duration" : "duration or rate";
    remedy =
        result.run.lead().setting("loop") == "false" ? "duration, with loop = true, or use a longer trace" : remedy;
    if (result.pooled.ops.empty() && result.run.state == RunState::Complete) {
        return fmt::format("No operation fell in the measured time. Raise {}.", remedy);
    }
    // What governs the run comes first, since that decides its validity.
    if (Message message = tooFewSteps(result)) {
        return message;
    }
    const std::string_view governing = result.run.lead().governingMetric;
    for (const std::string_view name :
         std::to_array<std::string_view>({governing, "query.p99", "restore.p99", "read.p99", "write.p99"})) {
        const bool ofCheckpoints = name == "write.p99" && savesCheckpoints(result.run);
        if (const std::optional<Metric> metric = Metric::named(name);
            metric && metric->hasFewSamples(result.pooled) && !ofCheckpoints && percentilesMatter(result.run)) {
            return fmt::format("Fewer than {} samples of a run lie beyond {}. Raise {}.", enoughSamplesBeyond,
                               metric->label(), remedy);
        }
    }
    return std::nullopt;
}

Message tooFewSteps(const Result& result)
{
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

Message clockUncertain(const Result& result)
{
    const Run& run = result.run;
    const auto uncertaintyOf = [](const RunNode& node) { return node.number(fact::clockUncertainty).value_or(0); };
    // One node has no other to keep time with.
    if (run.nodes.size() < 2) {
        return std::nullopt;
    }
    const RunNode& node = *std::ranges::max_element(run.nodes, {}, uncertaintyOf);
    const Duration tick = run.lead().timeline.interval;
    if (uncertaintyOf(node) <= static_cast<double>(std::max<Duration>(tick / 10, 25ms).count())) {
        return std::nullopt;
    }
    return fmt::format("The clock of {} is known only to within {}, against ticks of {}, so the nodes may not have "
                       "started together, and peaks may be smeared. Run the workbench nearer to the nodes, or raise "
                       "interval.",
                       node.host, format(uncertaintyOf(node), Unit::Nanoseconds), spell(tick));
}

} // namespace fg::caveat
