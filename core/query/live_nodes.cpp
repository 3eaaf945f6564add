#include "core/query/live_nodes.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/query/live_alerts.h"
#include "core/record/bucket_facts.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace fg {
namespace {

constexpr Duration window = 2s;
/// Beyond the tick that is awaited. The writer commits five times a second, and a busy laptop adds to that.
constexpr Duration shortestSilence = 3s;
constexpr std::int64_t mostRowsOfBacklog = 4096;
constexpr double stragglingLatency = 3;
constexpr double stragglingRate = 0.5;
/// Below this many operations in the window, chance alone sets nodes that far apart.
constexpr std::uint64_t fewestToJudge = 20;

constexpr auto stateNames = std::to_array<std::string_view>(
    {"ended", "starting", "idle", "working", "straggling", "silent", "frozen", "failing"});

/// One metric of each node, set against the median of the other nodes.
class Peers {
public:
    Peers(const std::optional<Metric>& metric, std::span<const Interval> recent, std::span<const NodeTile> tiles)
    {
        for (std::size_t node = 0; metric && node < recent.size(); ++node) {
            const std::optional<double> value = metric->of(recent[node]);
            if (value && tiles[node].state == NodeState::Working) {
                own_[node] = *value;
                sorted_.push_back(*value);
            }
        }
        std::ranges::sort(sorted_);
    }

    [[nodiscard]] std::optional<double> ratioOf(std::size_t node) const
    {
        if (!own_.contains(node) || sorted_.size() < 2) {
            return std::nullopt;
        }
        const std::size_t middle = (sorted_.size() - 1) / 2;
        const double median = own_.at(node) <= sorted_[middle] ? sorted_[middle + 1] : sorted_[middle];
        return median > 0 ? std::optional(own_.at(node) / median) : std::nullopt;
    }

private:
    std::map<std::size_t, double> own_;
    std::vector<double> sorted_;
};

std::int64_t ticksInWindow(const Timeline& timeline)
{
    return std::max<std::int64_t>(window / timeline.interval, 1);
}

std::uint64_t sumOf(const Interval& interval, std::uint64_t Tally::* field)
{
    std::uint64_t sum = 0;
    for (const auto& [name, tally] : interval.ops) {
        sum += repeatsOtherSeries(name) ? 0 : tally.*field;
    }
    return sum;
}

void markStragglers(std::span<NodeTile> tiles, std::span<const Interval> recent, const std::optional<Metric>& p99,
                    const std::optional<Metric>& rate)
{
    if (std::ranges::none_of(recent, [](const Interval& own) { return sumOf(own, &Tally::count) >= fewestToJudge; })) {
        return;
    }
    const Peers latencies(p99, recent, tiles);
    const Peers rates(rate, recent, tiles);
    for (std::size_t node = 0; node < tiles.size(); ++node) {
        const double slower = latencies.ratioOf(node).value_or(1);
        // A node that waits for nothing does less because it has less to do.
        const double share = recent[node].flow.inFlight > 0 ? rates.ratioOf(node).value_or(1) : 1;
        if (slower > stragglingLatency || share < stragglingRate) {
            tiles[node].state = NodeState::Straggling;
            tiles[node].words = share < stragglingRate
                                    ? fmt::format("straggling: {:.0f}% of the others' rate", 100 * share)
                                    : fmt::format("straggling: {:.1f}× the others' p99", slower);
        }
    }
}

std::string summaryOf(std::span<const NodeTile> tiles)
{
    std::map<NodeState, std::vector<std::string>> hosts;
    for (const NodeTile& tile : tiles) {
        hosts[tile.state].push_back(tile.host);
    }
    std::vector<std::string> parts;
    for (const auto& [state, own] : hosts | std::views::reverse) {
        parts.push_back(fmt::format("{} {}{}", own.size(), nameOf(state),
                                    state > NodeState::Working ? " (" + someOf(own) + ")" : ""));
    }
    return join(parts, ", ");
}

} // namespace

std::string_view nameOf(NodeState state)
{
    return stateNames.at(static_cast<std::size_t>(state));
}

std::string someOf(const std::vector<std::string>& hosts)
{
    const std::size_t named = std::min<std::size_t>(hosts.size(), 3);
    return join(std::span(hosts).first(named), ", ") +
           (hosts.size() > named ? fmt::format(" and {} more", hosts.size() - named) : "");
}

void NodeWatch::Node::add(Interval tick, const Timeline& timeline)
{
    const Flow& flow = tick.flow;
    passed = tick.tick + 1 - timeline.firstTick();
    reached = timeline.startOf(tick.tick) + tick.length + timeline.warmup;
    if (flow.lastCompletion) {
        lastCompletion = *flow.lastCompletion + timeline.warmup;
    }
    stuck = flow.inFlight == 0 ? 0ns : std::min(flow.oldest, lastCompletion ? reached - *lastCompletion : never);
    latest.push_back(std::move(tick));
    if (std::ssize(latest) > ticksInWindow(timeline)) {
        latest.pop_front();
    }
}

void NodeWatch::advance(const StoreReader& store, const Run& run, Duration clock, AlertWatch& alerts)
{
    const Timeline& timeline = run.lead().timeline;
    const std::int64_t backlog = std::max((window / timeline.interval) + 1, mostRowsOfBacklog / std::ssize(nodes_));
    const std::int64_t earliest = store.lastPooledTick(run.id, run.leadStream).value_or(timeline.firstTick()) - backlog;
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        Node& node = nodes_[place];
        node.heardAt = node.heardAt.value_or(clock);
        const std::int64_t from = std::max(timeline.firstTick() + node.passed, earliest);
        for (Interval& tick : store.rows(run.id, run.leadStream, place, 1, from, INT32_MAX)) {
            node.add(std::move(tick), timeline);
            node.heardAt = clock;
            if (node.stuck >= shortestFreeze) {
                alerts.addFreeze(run.nodes[place].host, node.reached, node.stuck);
            }
        }
        furthest_ = std::max(furthest_, node.reached);
    }
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        if (const Duration silence = silenceOf(nodes_[place], run, clock); silence > 0ns) {
            alerts.addSilence(run.nodes[place].host, nodes_[place].reached, silence);
        }
    }
}

Duration NodeWatch::silenceOf(const Node& node, const Run& run, Duration clock) const
{
    const Timeline& timeline = run.lead().timeline;
    if (run.state != RunState::Running || node.reached >= timeline.warmup + timeline.duration) {
        return 0ns;
    }
    const Duration silence = std::max(clock - node.heardAt.value_or(clock), furthest_ - node.reached);
    return silence >= timeline.interval + shortestSilence ? silence : 0ns;
}

NodeTile NodeWatch::tileOf(const Node& node, const Interval& recent, const Run& run, Duration clock) const
{
    if (const std::uint64_t errors = sumOf(recent, &Tally::errors); errors > 0) {
        return {.state = NodeState::Failing, .words = "failing: " + plural(errors, "error")};
    }
    if (const Duration silence = silenceOf(node, run, clock); silence > 0ns) {
        return {.state = NodeState::Silent, .words = fmt::format("silent for {} s", silence / 1s)};
    }
    if (node.stuck >= shortestFreeze) {
        return {.state = NodeState::Frozen, .words = fmt::format("frozen for {} s", node.stuck / 1s)};
    }
    NodeState state = NodeState::Working;
    if (run.state != RunState::Running) {
        state = NodeState::Ended;
    } else if (node.latest.empty()) {
        state = NodeState::Starting;
    } else if (sumOf(recent, &Tally::count) == 0 && recent.flow.inFlight == 0) {
        state = NodeState::Idle;
    }
    return {.state = state, .words = std::string(nameOf(state))};
}

NodesView NodeWatch::view(const Run& run, Duration clock) const
{
    const Emphasis emphasis = emphasisOf(run);
    const std::optional<Metric> p99 = Metric::named(emphasis.latency + ".p99");
    const std::optional<Metric> rate = Metric::named(emphasis.rate);
    NodesView view;
    std::vector<Interval> recent(nodes_.size());
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        for (const Interval& tick : nodes_[place].latest) {
            recent[place].append(tick);
        }
        NodeTile& tile = view.tiles.emplace_back(tileOf(nodes_[place], recent[place], run, clock));
        tile.host = run.nodes[place].host;
        // A silent node's last figures are not its current ones.
        if (p99 && rate && tile.state != NodeState::Silent && !nodes_[place].latest.empty()) {
            tile.p99 = p99->text(recent[place]);
            tile.rate = rate->text(recent[place]);
        }
    }
    markStragglers(view.tiles, recent, p99, rate);
    view.summary = summaryOf(view.tiles);
    if (p99 && rate) {
        const Timeline& timeline = run.lead().timeline;
        view.figures =
            fmt::format("{} and {} over its last {:g} s{}", p99->label(), rate->label(),
                        toSeconds(ticksInWindow(timeline) * timeline.interval), run.simulated() ? ", simulated" : "");
    }
    return view;
}

} // namespace fg
