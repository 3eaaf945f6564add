// What a comparison answers about part of its time.

#include "core/measure/units.h"
#include "core/query/cards.h"
#include "core/query/comparison.h"
#include "core/query/heat.h"
#include "core/query/lines.h"
#include "core/query/summary.h"
#include "core/query/tail.h"
#include "core/query/tick_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

namespace fg {
namespace {

/// Stands where a worst node will be, once it has been read.
constexpr const char* awaited = "…";

Result resultIn(const StoreReader& store, const Run& run, Band time, bool withNodes)
{
    const auto grain = store.grain(run.id);
    TickRange ticks = ticksOf(time, run.lead().timeline, grain.pool);
    ticks.to = std::min(ticks.to, store.pooledEnd(run.id, run.leadStream));
    Result result{.run = run};
    if (ticks.from < ticks.to) {
        result.pooled = store.merged(run.id, run.leadStream, std::nullopt, ticks.from, ticks.to);
        // Coarser rows would give the nodes another time than the pool.
        for (std::size_t node = 0; withNodes && grain.node == grain.pool && node < run.nodes.size(); ++node) {
            result.nodes.push_back(store.merged(run.id, run.leadStream, node, ticks.from, ticks.to));
        }
    }
    return result;
}

Standing standingIn(const std::filesystem::path& evaluation, std::span<const Run> runs, Band time,
                    Comparison::Reach reach)
{
    const StoreReader store(evaluation);
    std::vector<Result> repeats;
    for (const Run& run : runs) {
        repeats.push_back(resultIn(store, run, time, reach == Comparison::Reach::Nodes));
    }
    return Standing(std::move(repeats));
}

/// As the plots draw it.
double valueAt(const Metric& metric, const Interval& tick, Duration interval)
{
    return metric.unit() == Unit::Nanoseconds ? tailOf(metric, tick, interval) : metric.of(tick).value_or(NAN);
}

std::string worstNodeAt(const std::map<std::string, Interval>& nodes, const Metric& metric, Duration interval)
{
    std::optional<Standing::WorstNode> worst;
    for (const auto& [host, own] : nodes) {
        const double value = valueAt(metric, own, interval);
        if (!std::isnan(value) && (!worst || (metric.lowerIsBetter() ? value > worst->value : value < worst->value))) {
            worst = {host, value};
        }
    }
    return worst ? worst->host + ": " + format(worst->value, metric.unit()) : "";
}

std::string clockText(double seconds)
{
    const long long tenths = std::llround(seconds * 10);
    return formatClock(std::chrono::seconds(tenths / 10)) + (tenths % 10 == 0 ? "" : fmt::format(".{}", tenths % 10));
}

std::string stretchText(Band time)
{
    return clockText(time.from) + " to " + clockText(time.to);
}

Plots withoutLines(const Plots& plots, Band time)
{
    return {.operation = plots.operation,
            .tailMetric = plots.tailMetric,
            .tailLabel = plots.tailLabel,
            .throughputMetric = plots.throughputMetric,
            .throughputLabel = plots.throughputLabel,
            .throughputUnit = plots.throughputUnit,
            .from = time.from,
            .to = time.to};
}

} // namespace

Excerpt Comparison::excerpt(Band time, Reach reach) const
{
    std::vector<std::future<Standing>> read;
    read.reserve(sides_.size());
    for (const Side& side : sides_) {
        read.push_back(std::async(std::launch::async, standingIn, evaluation_, std::span(side.runs), time, reach));
    }
    const StoreReader store(evaluation_);
    std::vector<Standing> standings;
    Excerpt excerpt{.cards = view_.cards};
    std::optional<Band> covered;
    for (const Side& side : sides_) {
        const Standing& standing = standings.emplace_back(read.at(standings.size()).get());
        excerpt.percentiles.emplace_back(seriesOf(standing.run(), side.place)).points =
            byPercentile(standing.pooled, view_.plots.operation);

        const Timeline timeline = timelineOf(side.repeats());
        const TickRange ticks = ticksOf(time, timeline, store.grain(side.runs.back().id).pool);
        const Band own = timeOf(ticks, timeline);
        excerpt.cards.at(standings.size() - 1).basis = ticks.from < ticks.to ? stretchText(own) : "had ended";
        if (ticks.from < ticks.to) {
            covered = {std::min(own.from, covered.value_or(own).from), std::max(own.to, covered.value_or(own).to)};
        }
    }
    const Standing* baseline = mixed_ ? nullptr : baselineToShow(standings, baseline_);
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        std::vector<Figure>& figures = excerpt.cards[side].figures;
        figures = figuresOf(standings[side], baseline, metrics_);
        for (Figure& figure : figures) {
            figure.worstNode = reach == Reach::Pool && hasSeveralNodes() ? awaited : figure.worstNode;
        }
    }
    excerpt.finding =
        mixed_ ? view_.finding : headlineOf(standings, "from " + stretchText(covered.value_or(time)) + " only");
    return excerpt;
}

Plots Comparison::plots(Band time) const
{
    std::vector<RunsAndPlace> candidates;
    candidates.reserve(sides_.size());
    for (const Side& side : sides_) {
        candidates.emplace_back(side.repeats(), side.place);
    }
    return spliced(view_.plots, withTimeLines(withoutLines(view_.plots, time), evaluation_, candidates));
}

std::vector<Figure> Comparison::figuresAt(const StoreReader& store, std::size_t side, const Interval& pool,
                                          std::optional<std::int64_t> nodesTick) const
{
    const std::vector<const Run*> runs = repeatsInStep(sides_[side].repeats());
    const Duration interval = runs.back()->lead().timeline.interval;
    std::map<std::string, Interval> nodes;
    for (const Run* run : runs) {
        for (std::size_t node = 0; nodesTick && run->nodes.size() > 1 && node < run->nodes.size(); ++node) {
            for (const Interval& own : store.rows(run->id, run->leadStream, node, 1, *nodesTick, *nodesTick + 1)) {
                nodes[run->nodes[node].host].append(own);
            }
        }
    }
    std::vector<Figure> figures;
    for (const Metric& metric : tickMetrics_) {
        const double value = valueAt(metric, pool, interval);
        const bool stillWaiting = value > metric.of(pool).value_or(0);
        figures.push_back({.label = metric.label(),
                           .value = stillWaiting ? "≥ " + format(value, metric.unit()) : metric.text(pool),
                           .fewSamples = metric.hasFewSamples(pool),
                           .worstNode = worstNodeAt(nodes, metric, interval),
                           .comparison = "overall " + overall_[side][figures.size()]});
    }
    return figures;
}

Instant Comparison::instant(double time, Reach reach) const
{
    const StoreReader store(evaluation_);
    constexpr double justBefore = 1e-5;
    const Band moment{std::max(time - justBefore, 0.0), std::max(time, justBefore)};
    Instant instant{.cards = view_.cards, .plots = withoutLines(view_.plots, moment)};
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const std::vector<const Run*> runs = repeatsInStep(sides_[side].repeats());
        const Timeline timeline = timelineOf(runs);
        const TickRange ticks = ticksOf(moment, timeline, store.grain(runs.back()->id).pool);
        Interval pool;
        for (const Run* run : runs) {
            pool.append(store.merged(run->id, run->leadStream, std::nullopt, ticks.from, ticks.to));
        }
        const Band covered = timeOf(ticks, timeline);
        const bool single = ticks.to - ticks.from == 1;
        Card& card = instant.cards[side];
        card.figures =
            figuresAt(store, side, pool, single && reach == Reach::Nodes ? std::optional(ticks.from) : std::nullopt);
        card.basis = single ? "at " + clockText(covered.to) : stretchText(covered);
        card.basis = pool.length > 0ns ? card.basis : "no data now";
        addTimeLines(instant.plots, store, runs, sides_[side].place);
    }
    return instant;
}

std::vector<Heat> Comparison::heats(Band time, std::optional<std::size_t> candidate) const
{
    const StoreReader store(evaluation_);
    const std::optional<Metric> metric = Metric::named(view_.plots.tailMetric);
    std::vector<Heat> all;
    for (const Side& side : sides_) {
        Heat& heat = all.emplace_back();
        if (metric && candidate.value_or(side.place) == side.place) {
            const std::vector<const Run*> runs = repeatsInStep(side.repeats());
            const TickRange ticks = ticksOf(time, timelineOf(runs));
            heat = nodeHeat(store, runs, *metric, ticks.from, ticks.to);
        }
    }
    return all;
}

} // namespace fg
