#include "core/report/laggards.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/spread.h"
#include "core/analysis/stall_words.h"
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
    /// The percentage of the time for which its job waits for it, if that is how it lags.
    double holds = 0;
};

/// The same verdicts as the section on nodes gives.
NodeSpread spreadIn(const Standing& standing)
{
    const Emphasis emphasis = emphasisOf(standing.run());
    const std::optional<Metric> rate = Metric::named(emphasis.rate);
    const std::optional<Metric> tail = Metric::named(emphasis.latency + ".p99");
    return rate && tail && standing.run().counts() ? spreadOf(standing.repeats, *rate, *tail) : NodeSpread();
}

bool lagsIn(const NodeSpread& spread, const std::string& host)
{
    const NodeShare* node = spread.find(host);
    return node != nullptr && node->lag != NodeShare::Lag::None;
}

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
        const NodeSpread spread = spreadIn(standing);
        if (!worst || pooled <= 0 || !lagsIn(spread, worst->host)) {
            continue;
        }
        const double lag = metric.lowerIsBetter() ? worst->value / pooled : pooled / worst->value;
        // All nodes of one job stall alike. And twice next to no stall is still next to none.
        if (const NodeShare& node = *spread.find(worst->host); node.lag == NodeShare::Lag::HoldsOthers) {
            laggards.push_back({standing.run().candidate, *worst, pooled, node.holdsOthers, node.holdsOthers});
        } else if (lag >= 2 && (metric.unit() != Unit::Percent || worst->value - pooled >= 1)) {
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
    if (furthest.holds > 0) {
        return fmt::format("On {}, {} holds up the other nodes for {:.0f}% of the time.", furthest.candidate,
                           furthest.node.host, furthest.holds);
    }
    const Metric& metric = matchup.metrics.front();
    return fmt::format("On {}, {} lags behind the other nodes: its {} is {}{}, against {} {}.", furthest.candidate,
                       furthest.node.host, phraseOf(metric, matchup.sample()), furthest.node.lowerBound ? "≥ " : "",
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
    for (const Standing& other : matchup.standings) {
        if (other.run().candidate != laggards.front().candidate && lagsIn(spreadIn(other), host)) {
            others.push_back(other.run().candidate);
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
