#include "app/cli/scaling_json.h"

#include "core/decision/ladders.h"
#include "core/record/scales.h"

#include <array>

namespace fg {
namespace {

Json nodeJson(const NodeShare& node)
{
    constexpr std::array lags{"", "rate", "p99", "holds_others"};
    constexpr std::array supplies{"", "met", "short", "waits"};
    return {{"host", node.host},
            {"rack", textOrNull(node.rack)},
            {"rate", node.rate},
            {"p99_ns", orNull(node.tail)},
            {"holds_others_percent", node.holdsOthers},
            {"straggler", textOrNull(lags.at(static_cast<std::size_t>(node.lag)))},
            {"need", textOrNull(supplies.at(static_cast<std::size_t>(node.supply)))}};
}

/// `rung` is null for the nodes alone.
Json rowJson(const Ladder& ladder, const Rung* rung)
{
    const NodeSpread& spread = rung != nullptr ? rung->spread : ladder.alone;
    const std::optional<NodeNeed>& need = rung != nullptr ? rung->need : ladder.needAlone;
    const std::optional<Estimate> efficiency = rung != nullptr ? rung->efficiency : std::nullopt;
    const std::optional<Estimate::Bounds> bounds = efficiency.value_or(Estimate{}).bounds;
    return {{"workload", ladder.workload},
            {"candidate", ladder.candidate},
            {"scale", rung != nullptr ? rung->set->scale : std::string(eachAlone)},
            {"nodes", spread.nodes.size()},
            {"metric", ladder.rate.name()},
            {"total", rung != nullptr ? Json(rung->total) : Json()},
            {"per_node", rung != nullptr ? rung->perNode() : spread.typicalRate},
            {"efficiency_percent", efficiency ? Json(efficiency->value) : Json()},
            {"efficiency_low", bounds ? Json(bounds->low) : Json()},
            {"efficiency_high", bounds ? Json(bounds->high) : Json()},
            {"fairness", orNull(spread.fairness)},
            {"need_per_node", need ? Json(need->rate) : Json()},
            {"simulated", ladder.simulated},
            {"stragglers", listOf(spread.stragglers(), [](const NodeShare* node) { return nodeJson(*node); })},
            {"per_node_figures", listOf(spread.nodes, nodeJson)}};
}

} // namespace

Json scalingJson(const Grounds& grounds)
{
    Json rows = Json::array();
    for (const Ladder& ladder : laddersOf(grounds)) {
        for (const Rung& rung : ladder.rungs) {
            rows.push_back(rowJson(ladder, &rung));
        }
        if (!ladder.alone.nodes.empty()) {
            rows.push_back(rowJson(ladder, nullptr));
        }
    }
    return rows;
}

} // namespace fg
