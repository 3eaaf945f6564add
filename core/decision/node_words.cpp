#include "core/decision/node_words.h"

#include "core/decision/ladders.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

using Lag = NodeShare::Lag;
using Supply = NodeShare::Supply;

std::string lagText(const Ladder& ladder, const NodeShare& node)
{
    const NodeSpread& spread = topOf(ladder);
    if (node.lag == Lag::HoldsOthers) {
        return fmt::format("holds up the others for {:.0f}% of the time", node.holdsOthers);
    }
    if (node.lag == Lag::Tail) {
        return fmt::format("has a {} of {} against a typical {}", ladder.tail.phrase(),
                           format(node.tail.value_or(0), Unit::Nanoseconds),
                           format(spread.typicalTail.value_or(0), Unit::Nanoseconds));
    }
    return fmt::format("gets {} against a typical {}", format(node.rate, ladder.rate.unit()),
                       format(spread.typicalRate, ladder.rate.unit()));
}

/// Whether the node or the candidate is to blame, as far as other runs tell.
std::string blameText(const Ladder& ladder, const std::string& host, std::span<const Ladder> all)
{
    const auto nodeIn = [&](const NodeSpread& spread) { return spread.nodes.size() > 1 ? spread.find(host) : nullptr; };
    const auto lags = [](const NodeShare* node) { return node != nullptr && node->lag != Lag::None; };
    const NodeShare* alone = runsTogether(ladder) ? nodeIn(ladder.alone) : nullptr;
    for (const Ladder& other : all) {
        if (other.workload == ladder.workload && &other != &ladder && lags(nodeIn(topOf(other)))) {
            return fmt::format(" It {}lags on {} too, so the node may be at fault.",
                               lags(alone) ? "is slow alone and " : "", other.candidate);
        }
    }
    if (alone == nullptr) {
        return {};
    }
    if (lags(alone)) {
        return " It is slow alone too, so look at the node and its path to the storage.";
    }
    // A node can hold up its job with far less of a loss than makes it a straggler alone.
    return alone->supply == Supply::Short ? " Alone it gets less than it needs too."
                                          : " Alone it keeps up, so it loses out on something that the nodes share.";
}

std::string stragglerText(const Ladder& ladder, std::span<const Ladder> all)
{
    const NodeSpread& spread = topOf(ladder);
    const std::vector<const NodeShare*> stragglers = spread.stragglers();
    const NodeShare& worst = *stragglers.front();
    const std::string who =
        stragglers.size() == 1 ? worst.host : fmt::format("{} lag: {}", nodesText(stragglers, spread), worst.host);
    return fmt::format("On {} in {}, {} {}.{}", ladder.candidate, ladder.workload, who, lagText(ladder, worst),
                       blameText(ladder, worst.host, all));
}

std::string shortageText(const Ladder& ladder)
{
    const NodeSpread& spread = topOf(ladder);
    const std::vector<const NodeShare*> lacking = spread.with(Supply::Short);
    return fmt::format("On {} in {}, {} {} less than the {} that a node needs.", ladder.candidate, ladder.workload,
                       nodesText(lacking, spread), lacking.size() == 1 ? "gets" : "get",
                       format(needAtTop(ladder).value_or(NodeNeed{}).rate, ladder.rate.unit()));
}

} // namespace

bool runsTogether(const Ladder& ladder)
{
    return !ladder.rungs.empty() && ladder.rungs.back().nodes > 1;
}

const NodeSpread& topOf(const Ladder& ladder)
{
    return runsTogether(ladder) ? ladder.rungs.back().spread : ladder.alone;
}

std::optional<NodeNeed> needAtTop(const Ladder& ladder)
{
    return runsTogether(ladder) ? ladder.rungs.back().need : ladder.needAlone;
}

std::string nodeNote(const Ladder& ladder, const NodeShare& node)
{
    constexpr std::array supplies{"", "enough", "short", "waits for others"};
    std::vector<std::string> parts{supplies.at(static_cast<std::size_t>(node.supply))};
    if (node.lag == Lag::HoldsOthers) {
        parts.push_back(fmt::format("holds up others {:.0f}%", node.holdsOthers));
    } else if (node.lag == Lag::Tail) {
        parts.push_back("p99 " + format(node.tail.value_or(0), Unit::Nanoseconds));
    } else if (node.lag == Lag::Rate) {
        parts.emplace_back("straggler");
    }
    if (const NodeShare* alone = runsTogether(ladder) ? ladder.alone.find(node.host) : nullptr) {
        parts.push_back("alone " + format(alone->rate, ladder.rate.unit()));
    }
    return joinedIfAny(std::move(parts), " · ");
}

std::string nodesCaption()
{
    return fmt::format("At each candidate's largest scale. A straggler gets under {:.0f}% of the typical node's rate, "
                       "has over {:.0f} times its p99, or holds up its job, whose nodes then all get its rate. A "
                       "node's need is that of a requirement on "
                       "the worst node's throughput, or else what its GPUs or the workload's rate ask for. Waiting for "
                       "checkpoints does not count against it.",
                       100 * stragglerRate, stragglerTail);
}

std::vector<std::string> nodeFindings(std::span<const Ladder> ladders)
{
    std::vector<std::string> findings;
    std::set<std::string> told;
    std::set<std::string> named;
    for (const Ladder& ladder : ladders) {
        const std::vector<const NodeShare*> stragglers = topOf(ladder).stragglers();
        if (!stragglers.empty() && !told.contains(ladder.candidate) && named.insert(stragglers.front()->host).second) {
            told.insert(ladder.candidate);
            findings.push_back(stragglerText(ladder, ladders));
        }
    }
    told.clear();
    for (const Ladder& ladder : ladders) {
        if (!topOf(ladder).with(Supply::Short).empty() && told.insert(ladder.candidate).second) {
            findings.push_back(shortageText(ladder));
        }
    }
    return findings;
}

std::string allIsWell(std::span<const Ladder> ladders)
{
    const bool anyNeed = std::ranges::any_of(ladders, [](const Ladder& each) { return needAtTop(each).has_value(); });
    return anyNeed ? "No node lags behind the others, and every node gets its need wherever one is set."
                   : "No node lags behind the others.";
}

} // namespace fg
