#include "core/analysis/caveats/company.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/spread.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/fault_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::caveat {
namespace {

/// Six equal runs of fio on one quiet disk lay 16% apart in IOPS, and 58% in p99.
bool scatters(const Metric& metric, double least, double most)
{
    if (metric.unit() == Unit::Percent) {
        return most - least > 5;
    }
    return most > least * (metric.lowerIsBetter() ? 2 : 1.3);
}

/// Over a few dozen operations, some node is a fifth behind by chance.
bool isBeyondChance(const Standing& standing, const NodeSpread& spread, const NodeShare& node)
{
    // The ranks of a checkpoint do equal work, and it is their times that differ.
    if (node.lag != NodeShare::Lag::Rate || standing.run().lead().kind == "checkpoint") {
        return true;
    }
    const double each =
        completedIn(standing.pooled, emphasisOf(standing.run()).latency) / static_cast<double>(spread.nodes.size());
    return (1 - (node.rate / spread.typicalRate)) * std::sqrt(each) > 4;
}

std::string lagText(const NodeSpread& spread, const NodeShare& node, const Metric& rate, const Metric& tail)
{
    if (node.lag == NodeShare::Lag::HoldsOthers) {
        return fmt::format("{} held up the other nodes for {:.0f}% of the time", node.host, node.holdsOthers);
    }
    const bool inTail = node.lag == NodeShare::Lag::Tail;
    const Metric& metric = inTail ? tail : rate;
    return fmt::format("{} lagged in {}, with {} against the typical node's {}", node.host, metric.phrase(),
                       format(inTail ? node.tail.value_or(0) : node.rate, metric.unit()),
                       format(inTail ? spread.typicalTail.value_or(0) : spread.typicalRate, metric.unit()));
}

} // namespace

std::optional<std::string> noisyRepeats(const Standing& standing)
{
    const std::optional<Metric> metric = Metric::named(standing.run().lead().governingMetric);
    // A fault decides the figures of its run, and a percentile of few samples has a caveat of its own.
    if (!metric || faultOf(standing.run()) || std::ranges::any_of(standing.repeats, [&](const Result& repeat) {
            return metric->hasFewSamples(repeat.pooled);
        })) {
        return std::nullopt;
    }
    const std::vector<double> values = standing.values(*metric);
    if (values.size() < 2) {
        return std::nullopt;
    }
    const auto [least, most] = std::ranges::minmax(values);
    if (!scatters(*metric, least, most)) {
        return std::nullopt;
    }
    return fmt::format("Over {}, {} ranged from {} to {}, so no one of them stands for the candidate. Look for other "
                       "users of the storage, or raise warmup, duration or repeats.",
                       plural(values.size(), "repeat"), phraseOf(*metric, standing.run()),
                       format(least, metric->unit()), format(most, metric->unit()));
}

std::optional<std::string> straggler(const Standing& standing)
{
    const Run& run = standing.run();
    // A fault is meant to hit some nodes and spare others.
    if (run.nodes.size() < 2 || faultOf(run) || standing.pooled.length < 1s) {
        return std::nullopt;
    }
    const Emphasis emphasis = emphasisOf(run);
    const std::optional<Metric> rate = Metric::named(emphasis.rate);
    const std::optional<Metric> tail = Metric::named(emphasis.latency + ".p99");
    if (!rate || !tail) {
        return std::nullopt;
    }
    const NodeSpread spread = spreadOf(standing.repeats, *rate, *tail);
    std::vector<const NodeShare*> behind = spread.stragglers();
    std::erase_if(behind, [&](const NodeShare* node) { return !isBeyondChance(standing, spread, *node); });
    if (behind.empty()) {
        return std::nullopt;
    }
    return fmt::format(
        "{}{}. Run the scale \"each\", to see whether the node is slow by itself or the candidate serves "
        "it worse.",
        lagText(spread, *behind.front(), *rate, *tail),
        behind.size() > 1 ? fmt::format(", and {} lagged too", plural(behind.size() - 1, "more node")) : "");
}

} // namespace fg::caveat
