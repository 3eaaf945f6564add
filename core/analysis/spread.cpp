#include "core/analysis/spread.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/participants.h"
#include "core/record/job_facts.h"
#include "core/settings/notations.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

using Lag = NodeShare::Lag;
using Supply = NodeShare::Supply;

/// In percent of the time. Some node is always the last, so a little of that is no finding.
constexpr double leastHold = 2;
constexpr double holdOverTypical = 3;

using ByRepeat = std::map<int, double>;

struct Measured {
    std::string rack;
    Interval pooled;
    ByRepeat rates;
    ByRepeat tails;
};
using ByHost = std::map<std::string, Measured>;

ByHost gather(std::span<const Result> results, const Metric& rate, const Metric& tail)
{
    ByHost all;
    for (const Result& result : results) {
        for (std::size_t place = 0; place < std::min(result.nodes.size(), workingNodes(result.run)); ++place) {
            const RunNode& node = result.run.nodes.at(place);
            if (const std::optional<double> value = rate.of(result.nodes[place])) {
                Measured& own = all[node.host];
                own.rack = node.rack;
                own.pooled.append(result.nodes[place]);
                own.rates[result.run.repeat] = *value;
                own.tails[result.run.repeat] = tail.of(result.nodes[place]).value_or(0);
            }
        }
    }
    return all;
}

double betterMedian(std::vector<double> values, bool lowerIsBetter)
{
    std::ranges::sort(values);
    return values.at((values.size() - (lowerIsBetter ? 1 : 0)) / 2);
}

ByRepeat typicalByRepeat(const ByHost& all, ByRepeat Measured::* figure, bool lowerIsBetter)
{
    std::map<int, std::vector<double>> found;
    for (const auto& [host, own] : all) {
        for (const auto& [repeat, value] : own.*figure) {
            found[repeat].push_back(value);
        }
    }
    ByRepeat typical;
    for (auto& [repeat, values] : found) {
        typical[repeat] = betterMedian(std::move(values), lowerIsBetter);
    }
    return typical;
}

/// One bad repeat makes no straggler: in each it must be over halfway to that multiple of the typical node's figure.
bool isAlwaysBehind(const ByRepeat& own, const ByRepeat& typical, double multiple)
{
    return std::ranges::all_of(own, [&](const auto& each) {
        const double halfway = (1 + multiple) / 2 * typical.at(each.first);
        return multiple < 1 ? each.second < halfway : each.second > halfway;
    });
}

void findStragglers(NodeSpread& spread, const ByHost& all, const Metric& tail)
{
    const ByRepeat rates = typicalByRepeat(all, &Measured::rates, false);
    const ByRepeat tails = typicalByRepeat(all, &Measured::tails, true);
    std::vector<double> holds(spread.nodes.size());
    std::ranges::transform(spread.nodes, holds.begin(), &NodeShare::holdsOthers);
    const double notableHold = std::max(leastHold, holdOverTypical * betterMedian(holds, true));
    for (NodeShare& node : spread.nodes) {
        const Measured& own = all.at(node.host);
        if (node.rate < stragglerRate * spread.typicalRate && isAlwaysBehind(own.rates, rates, stragglerRate)) {
            node.lag = Lag::Rate;
        } else if (node.holdsOthers >= notableHold) {
            node.lag = Lag::HoldsOthers;
        } else if (node.tail && spread.typicalTail && *node.tail > stragglerTail * *spread.typicalTail &&
                   !tail.hasFewSamples(own.pooled) && isAlwaysBehind(own.tails, tails, stragglerTail)) {
            node.lag = Lag::Tail;
        }
    }
}

bool getsItsNeed(const NodeShare& node, const Interval& pooled, const NodeNeed& need, const Run& run)
{
    if (need.source == NodeNeed::Source::Requirement) {
        return node.rate >= need.rate;
    }
    if (need.source == NodeNeed::Source::Gpus) {
        // Not by the rate: GPUs that wait for a checkpoint or a collective read less without lacking anything.
        return valueOf("gpu.data_stall", pooled).value_or(100) <= 100 * (1 - enoughOfNeed);
    }
    // Random arrivals, and a random share of reads, scatter by the root of their number.
    const bool random = run.lead().setting("arrivals") == "poisson" || countSetting(run, "read_percent") % 100 != 0;
    const double scatter = random ? 3 / std::sqrt(std::max(completedIn(pooled, emphasisOf(run).latency), 100.0)) : 0;
    return node.rate >= need.rate * (enoughOfNeed - scatter);
}

void judgeSupply(NodeSpread& spread, const ByHost& all, const NodeNeed& need, const Run& run)
{
    const auto holds = [](const NodeShare& node) { return node.lag == Lag::HoldsOthers; };
    const bool someHold = std::ranges::any_of(spread.nodes, holds);
    for (NodeShare& node : spread.nodes) {
        const Supply lacking = someHold && node.holdsOthers < leastHold ? Supply::Waits : Supply::Short;
        node.supply = getsItsNeed(node, all.at(node.host).pooled, need, run) ? Supply::Met : lacking;
    }
}

template <class Wanted>
std::vector<const NodeShare*> nodesWhere(const NodeSpread& spread, Wanted wanted)
{
    std::vector<const NodeShare*> found;
    for (const NodeShare& node : spread.nodes) {
        if (wanted(node)) {
            found.push_back(&node);
        }
    }
    return found;
}

} // namespace

std::vector<const NodeShare*> NodeSpread::stragglers() const
{
    return nodesWhere(*this, [](const NodeShare& node) { return node.lag != Lag::None; });
}

std::vector<const NodeShare*> NodeSpread::with(Supply supply) const
{
    return nodesWhere(*this, [&](const NodeShare& node) { return node.supply == supply; });
}

const NodeShare* NodeSpread::find(std::string_view host) const
{
    const auto found = std::ranges::find(nodes, host, &NodeShare::host);
    return found == nodes.end() ? nullptr : &*found;
}

std::optional<double> jainIndex(std::span<const double> values)
{
    double sum = 0;
    double squares = 0;
    for (const double value : values) {
        sum += value;
        squares += value * value;
    }
    if (values.size() < 2 || squares <= 0) {
        return std::nullopt;
    }
    return sum * sum / (static_cast<double>(values.size()) * squares);
}

std::optional<NodeNeed> needOf(const Run& run)
{
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    if (settings && run.lead().kind == "training") {
        const auto batch = static_cast<double>(settings->count("batch_size") * settings->size("sample_size").count);
        return NodeNeed{static_cast<double>(settings->count("gpus")) * batch / toSeconds(settings->time("step_time")),
                        NodeNeed::Source::Gpus};
    }
    if (settings && run.lead().kind == "block" && settings->isSet("rate")) {
        const double reads = static_cast<double>(settings->count("read_percent")) / 100;
        const double share = emphasisOf(run).latency == "read" ? reads : 1 - reads;
        return NodeNeed{operationsPerSecond(*settings) * meanBlockSize(*settings) * share, NodeNeed::Source::Pace};
    }
    return std::nullopt;
}

NodeSpread spreadOf(std::span<const Result> results, const Metric& rate, const Metric& tail,
                    const std::optional<NodeNeed>& need)
{
    const ByHost all = gather(results, rate, tail);
    NodeSpread spread;
    if (all.empty()) {
        return spread;
    }
    std::vector<double> rates;
    std::vector<double> tails;
    for (const auto& [host, own] : all) {
        const Duration held(counterIn(own.pooled, heldOthersCounter).value_or(0));
        const NodeShare& node =
            spread.nodes.emplace_back(NodeShare{host, own.rack, rate.of(own.pooled).value_or(0), tail.of(own.pooled),
                                                100 * toSeconds(held) / toSeconds(own.pooled.length)});
        rates.push_back(node.rate);
        if (node.tail) {
            tails.push_back(*node.tail);
        }
    }
    const Run& run = results.front().run;
    spread.typicalRate = betterMedian(rates, false);
    spread.typicalTail = tails.empty() ? std::nullopt : std::optional(betterMedian(tails, true));
    // The nodes of one job keep step, however unevenly they are served.
    // Those that replay a trace may each have other work.
    const bool isTrace = run.lead().kind == "trace";
    spread.fairness = isOneJob(run) || isTrace ? std::nullopt : jainIndex(rates);
    if (!isTrace) {
        findStragglers(spread, all, tail);
    }
    if (need) {
        judgeSupply(spread, all, *need, run);
    }
    std::ranges::stable_sort(spread.nodes, {}, [](const NodeShare& node) {
        return std::tuple(node.lag == Lag::None, node.lag == Lag::HoldsOthers ? -node.holdsOthers : node.rate);
    });
    return spread;
}

} // namespace fg
