// What a comparison answers about part of its time.

#include "core/analysis/badness.h"
#include "core/analysis/participants.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/cards.h"
#include "core/query/comparison.h"
#include "core/query/heat.h"
#include "core/query/lines.h"
#include "core/query/summary.h"
#include "core/query/tail.h"
#include "core/query/tick_range.h"
#include "core/query/time_text.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

namespace fg {
namespace {

/// Stands where a worst node will be, once it has been read.
constexpr const char* awaited = "…";
constexpr const char* onlyTotals = "only totals";

/// One candidate within a selection.
struct Stretch {
    Standing standing;
    /// None when its runs had ended by then.
    std::optional<Band> covered;
    /// At the end. What waits then has no latency yet, so those that there are would flatter the candidate.
    std::optional<Duration> frozen;
};

Band joined(const std::optional<Band>& one, Band other)
{
    return {std::min(one.value_or(other).from, other.from), std::max(one.value_or(other).to, other.to)};
}

Stretch stretchOf(const std::filesystem::path& evaluation, std::span<const Run> runs, Band time,
                  Comparison::Reach reach)
{
    const StoreReader store(evaluation);
    std::vector<Result> repeats;
    std::optional<Band> covered;
    std::optional<Duration> frozen;
    for (const Run& run : runs) {
        const Timeline& timeline = run.lead().timeline;
        const Grain grain = store.grain(run.id);
        const std::int64_t end = store.pooledEnd(run.id, run.leadStream);
        TickRange ticks = ticksOf(time, timeline, grain.pool);
        ticks.to = std::min(ticks.to, end);
        Result& result = repeats.emplace_back(Result{.run = run});
        if (ticks.from >= ticks.to || hasOnlyTotals(run)) {
            continue;
        }
        covered = joined(covered, timeOf(ticks, timeline));
        result.pooled = store.merged(run.id, run.leadStream, std::nullopt, ticks.from, ticks.to);
        // Coarser rows would give the nodes another time than the pool.
        const bool withNodes = reach == Comparison::Reach::Nodes && grain.node == grain.pool;
        for (std::size_t node = 0; withNodes && node < run.nodes.size(); ++node) {
            result.nodes.push_back(store.merged(run.id, run.leadStream, node, ticks.from, ticks.to));
        }
        // At a run's own end, what was unfinished has been counted at its age.
        if (ticks.to < end && ticks.to <= endOfWork(run)) {
            const Interval last = store.merged(run.id, run.leadStream, std::nullopt, ticks.to - 1, ticks.to);
            frozen = std::max(frozen, frozenFor(last, timeline.interval));
        }
    }
    return {Standing(std::move(repeats)), covered, frozen};
}

void withholdLatencies(std::vector<Figure>& figures, std::span<const Metric> metrics, const Stretch& own,
                       bool baselineFrozen)
{
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        Figure& figure = figures.at(index);
        if (metrics[index].unit() != Unit::Nanoseconds || (!own.frozen && !baselineFrozen)) {
            continue;
        }
        figure.verdict = Verdict::Unclear;
        figure.comparison = own.frozen ? "still waiting after " + format(*own.frozen) : "baseline still waiting";
        if (own.frozen && metrics[index].of(own.standing.pooled) && !figure.value.starts_with("≥")) {
            figure.value.insert(0, "≥ ");
        }
    }
}

/// As the plots draw it.
double valueAt(const Metric& metric, const Interval& tick, Duration interval)
{
    return metric.unit() == Unit::Nanoseconds ? tailOf(metric, tick, interval) : metric.of(tick).value_or(NAN);
}

std::string worstNodeAt(const std::map<std::string, Interval>& nodes, const Metric& metric, Duration interval)
{
    std::optional<Standing::WorstNode> worst;
    double worstRank = 0;
    for (const auto& [host, own] : nodes) {
        const double value = valueAt(metric, own, interval);
        if (const double rank = badnessOf(metric, value, own); !std::isnan(value) && (!worst || rank > worstRank)) {
            worst = {host, value};
            worstRank = rank;
        }
    }
    return worst ? worst->host + ": " + format(worst->value, metric.unit()) : "";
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

Band Comparison::keptByAll(Band time) const
{
    const StoreReader store(evaluation_);
    std::optional<Band> widest;
    for (const Side& side : sides_) {
        for (const Run& run : side.runs) {
            const TickRange ticks = ticksOf(time, run.lead().timeline, store.grain(run.id).pool);
            widest = ticks.from < ticks.to ? joined(widest, timeOf(ticks, run.lead().timeline)) : widest;
        }
    }
    return widest.value_or(time);
}

Excerpt Comparison::excerpt(Band time, Reach reach) const
{
    time = keptByAll(time);
    std::vector<std::future<Stretch>> read;
    read.reserve(sides_.size());
    for (const Side& side : sides_) {
        read.push_back(std::async(std::launch::async, stretchOf, evaluation_, std::span(side.runs), time, reach));
    }
    std::vector<Stretch> stretches;
    std::vector<Standing> standings;
    std::vector<std::string> frozen;
    for (std::future<Stretch>& each : read) {
        const Standing& standing = standings.emplace_back(stretches.emplace_back(each.get()).standing);
        if (stretches.back().frozen && standing.run().counts()) {
            frozen.push_back(standing.run().candidate);
        }
    }

    const Standing* baseline = mixed_ ? nullptr : baselineToShow(standings, baseline_);
    Excerpt excerpt{.finding = view_.finding, .cards = view_.cards};
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const Stretch& own = stretches[side];
        excerpt.percentiles.emplace_back(seriesOf(own.standing.run(), sides_[side].place)).points =
            byPercentile(own.standing.pooled, view_.plots.operation);
        Card& card = excerpt.cards[side];
        const char* absence = hasOnlyTotals(own.standing.run()) ? onlyTotals : "had ended";
        card.basis = (own.covered ? stretchText(*own.covered) : absence) +
                     (card.complete ? "" : fmt::format(", {}", nameOf(own.standing.run().state)));
        card.compliance.reset();
        card.figures = figuresOf(standings[side], baseline, metrics_);
        withholdLatencies(card.figures, metrics_, own,
                          baseline != nullptr && stretches[baseline - standings.data()].frozen);
        for (Figure& figure : card.figures) {
            figure.worstNode = reach == Reach::Pool && hasSeveralNodes() ? awaited : figure.worstNode;
        }
    }
    if (!mixed_) {
        const bool undecided = !frozen.empty() && !metrics_.empty() && metrics_.front().unit() == Unit::Nanoseconds;
        const std::string found =
            undecided ? fmt::format("Operations still wait on {} at the end, so nothing can be concluded. Select "
                                    "further.",
                                    join(frozen, " and on "))
                      : finding(standings);
        excerpt.finding = limitsOn(standings, "from " + stretchText(time) + " only") + found + failureNote(failing_);
    }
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
        for (std::size_t node = 0; nodesTick && workingNodes(*run) > 1 && node < run->nodes.size(); ++node) {
            for (const Interval& own : store.rows(run->id, run->leadStream, node, 1, *nodesTick, *nodesTick + 1)) {
                nodes[run->nodes[node].host].append(own);
            }
        }
    }
    std::vector<Figure> figures;
    for (const Metric& metric : tickMetrics_) {
        const double value = valueAt(metric, pool, interval);
        const bool stillWaiting = value > metric.of(pool).value_or(0);
        figures.push_back({.label = labelOf(metric, *runs.back()),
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
            if (!hasOnlyTotals(*run)) {
                pool.append(store.merged(run->id, run->leadStream, std::nullopt, ticks.from, ticks.to));
            }
        }
        const bool flushing = ticks.from >= endOfWork(*runs.back());
        pool.flow = flushing ? Flow() : pool.flow;
        const Band covered = timeOf(ticks, timeline);
        const bool single = ticks.to - ticks.from == 1;
        Card& card = instant.cards[side];
        card.compliance.reset();
        card.figures = figuresAt(
            store, side, pool, single && !flushing && reach == Reach::Nodes ? std::optional(ticks.from) : std::nullopt);
        card.basis = single ? "at " + momentText(covered.to) : stretchText(covered);
        card.basis = pool.length > 0ns ? card.basis : "no data now";
        card.basis = hasOnlyTotals(*runs.back()) ? onlyTotals : card.basis;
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
