#include "core/report/laggards.h"

#include "core/decision/wording.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

struct Laggard {
    std::string candidate;
    Standing::WorstNode node;
    /// What one node does on average.
    double pooled = 0;
    double lag = 0;
};

/// At most one for each candidate, the furthest first.
std::vector<Laggard> laggardsIn(const Matchup& matchup)
{
    const auto nodes = static_cast<double>(matchup.sample().nodes.size());
    if (nodes < 2 || matchup.metrics.empty()) {
        return {};
    }
    const Metric& metric = matchup.metrics.front();
    std::vector<Laggard> laggards;
    for (const Standing& standing : matchup.standings) {
        const std::optional<Standing::WorstNode> worst =
            standing.run().counts() ? standing.worstNode(metric) : std::nullopt;
        const double pooled = metric.of(standing.pooled).value_or(0) / (metric.lowerIsBetter() ? 1 : nodes);
        // Twice next to no stall is still next to none.
        if (!worst || pooled <= 0 || (metric.unit() == Unit::Percent && worst->value - pooled < 1)) {
            continue;
        }
        if (const double lag = metric.lowerIsBetter() ? worst->value / pooled : pooled / worst->value; lag >= 2) {
            laggards.push_back({standing.run().candidate, *worst, pooled, lag});
        }
    }
    std::ranges::stable_sort(laggards, std::greater(), &Laggard::lag);
    return laggards;
}

} // namespace

std::string laggardText(const Matchup& matchup)
{
    const std::vector<Laggard> laggards = laggardsIn(matchup);
    if (laggards.empty()) {
        return {};
    }
    const Laggard& furthest = laggards.front();
    const Metric& metric = matchup.metrics.front();
    return fmt::format("On {}, {} lags behind the other nodes: its {} is {}{}, against {} {}.", furthest.candidate,
                       furthest.node.host, metric.phrase(), furthest.node.lowerBound ? "≥ " : "",
                       format(furthest.node.value, metric.unit()), format(furthest.pooled, metric.unit()),
                       metric.lowerIsBetter() ? "for all together" : "on average");
}

std::string laggardDoubt(const Subject& subject)
{
    const Matchup& matchup = subject.main();
    const std::vector<Laggard> laggards = laggardsIn(matchup);
    if (laggards.empty() || matchup.contenders() < 2) {
        return {};
    }
    const std::string& host = laggards.front().node.host;
    std::vector<std::string> others;
    for (const Laggard& other : std::span(laggards).subspan(1)) {
        if (other.node.host == host) {
            others.push_back(other.candidate);
        }
    }
    const auto users = std::ranges::count_if(matchup.standings, [&](const Standing& standing) {
        return standing.run().counts() && std::ranges::count(standing.run().nodes, host, &RunNode::host) > 0;
    });
    std::string elsewhere = users > 1 ? "It is the laggard on no other candidate" : "No other candidate ran on it";
    if (!others.empty()) {
        elsewhere = fmt::format("It lags on {} too, so the node may be at fault", listed(others, 3));
    }
    return fmt::format("One node, {}, weighs on the result of {} in {}. {}", host, laggards.front().candidate,
                       subject.name, elsewhere);
}

} // namespace fg
