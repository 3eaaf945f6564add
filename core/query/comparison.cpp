#include "core/query/comparison.h"

#include "core/analysis/emphasis.h"
#include "core/measure/text.h"
#include "core/query/cards.h"
#include "core/query/compliance.h"
#include "core/query/endpoint_series.h"
#include "core/query/lines.h"
#include "core/query/neighbours.h"
#include "core/query/summary.h"
#include "core/query/tick_range.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>
#include <set>

namespace fg {
namespace {

/// A week at the shortest interval. A damaged file can claim any duration.
constexpr std::int64_t mostMoments = 6'048'000;

constexpr const char* slimRemark = "Slim copy, without each node's ticks: the heat map can hide a burst.";

/// A candidate without that repeat drops out. A repeat that nobody has leaves the set whole.
MatchedSet withOnlyRepeat(const MatchedSet& whole, int repeat)
{
    MatchedSet set = whole;
    for (Entry& entry : set.entries) {
        std::erase_if(entry.runs, [&](const Run* run) { return run->repeat != repeat; });
    }
    std::erase_if(set.entries, [](const Entry& entry) { return entry.runs.empty(); });
    return set.entries.empty() ? whole : set;
}

std::vector<int> repeatsIn(const MatchedSet& set)
{
    std::set<int> repeats;
    for (const Entry& entry : set.entries) {
        std::ranges::transform(entry.runs, std::inserter(repeats, repeats.end()), &Run::repeat);
    }
    return {repeats.begin(), repeats.end()};
}

std::vector<LensOptions::Operation> operationsIn(std::span<const Standing> standings)
{
    std::set<std::string> names{emphasisOf(standings.front().run()).latency};
    for (const Standing& standing : standings) {
        for (const auto& [name, tally] : standing.pooled.ops) {
            // An only endpoint's figures are the whole bucket's.
            const bool addsNothing = isEndpointSeries(name) && endpointsOf(standing.run(), standing.pooled).size() < 2;
            if (Metric::named(name + ".p99") && !addsNothing) {
                names.insert(name);
            }
        }
    }
    std::vector<LensOptions::Operation> operations;
    operations.reserve(names.size());
    for (const std::string& name : names) {
        operations.push_back({name, printable(operationLabel(name), 60)});
    }
    std::ranges::stable_sort(operations, {}, [](const LensOptions::Operation& each) {
        return std::pair(repeatsOtherSeries(each.name), isEndpointSeries(each.name));
    });
    return operations;
}

/// The first three of these that are metrics, each once.
std::vector<Metric> firstThree(std::initializer_list<std::string> names)
{
    std::vector<Metric> metrics;
    for (const std::string& name : names) {
        const std::optional<Metric> metric = Metric::named(name);
        if (metric && metrics.size() < 3 && std::ranges::find(metrics, name, &Metric::name) == metrics.end()) {
            metrics.push_back(*metric);
        }
    }
    return metrics;
}

/// The kind's own, until the user picks another operation or percentile. The governing metric stays first.
std::vector<Metric> metricsFor(const Run& run, const Plots& plots)
{
    if (plots.tailMetric == plotsFor(run, false).tailMetric) {
        return cardMetrics(run);
    }
    return firstThree({run.lead().governingMetric, plots.tailMetric, plots.throughputMetric, plots.operation + ".max",
                       plots.operation + ".p50"});
}

const Standing& worstAmong(std::span<const Standing> standings)
{
    const std::optional<Metric> metric = Metric::named(standings.front().run().lead().governingMetric);
    return *std::ranges::max_element(standings, {}, [&](const Standing& standing) {
        const double value = metric ? metric->of(standing.pooled).value_or(0) : 0;
        return metric && metric->lowerIsBetter() ? value : -value;
    });
}

void addRequirements(CompareView& view, const Snapshot& snapshot, const Terms& terms, const MatchedSet& set,
                     const std::vector<Standing>& standings, const Lens& lens)
{
    addLimits(view.plots, terms, set);
    if (std::ranges::count(repeatsIn(set), lens.repeat) == 0) {
        addCompliance(view.cards, snapshot, terms, std::array{set.key},
                      [&](const MatchedSet&) -> const std::vector<Standing>& { return standings; });
    }
}

} // namespace

Comparison::Comparison(std::filesystem::path evaluation, const std::string& key, const Lens& lens)
    : evaluation_(std::move(evaluation))
{
    const SnapshotWithImports snapshot(evaluation_, lens.hideNames);
    const std::vector<const MatchedSet*> sets = snapshot.setsAndTrials();
    const auto found = std::ranges::find(sets, key, &MatchedSet::key);
    if (found == sets.end()) {
        throw Error(
            fmt::format("cannot find these runs in {}: the file has changed. Open it again.", evaluation_.string()));
    }
    const MatchedSet set = withOthers(**found, snapshot, lens.beside);
    mixed_ = set.entries.size() > (*found)->entries.size();
    options_ = {.repeats = repeatsIn(set), .others = othersOf(**found, snapshot)};
    readWhole(snapshot, withOnlyRepeat(set, lens.repeat), lens);
    if (!mixed_) {
        view_.scaling = scalingOf(**found, snapshot, view_.plots.throughputMetric, lens.repeat);
    }
    hidePlaces(view_, snapshot.disguise);
}

void Comparison::readWhole(const Snapshot& snapshot, const MatchedSet& set, const Lens& lens)
{
    Plots plots = plotsFor(set.sample(), false, lens);
    std::vector<RunsAndPlace> candidates;
    candidates.reserve(set.entries.size());
    for (const Entry& entry : set.entries) {
        plots.to = std::max(plots.to, toSeconds(timelineOf(entry.runs).duration));
        candidates.emplace_back(entry.runs, snapshot.placeOf(entry.candidate));
    }
    std::future<Plots> lines = std::async(std::launch::async, withTimeLines, plots, evaluation_, candidates);
    const std::vector<Standing> standings = snapshot.standingsIn(set);
    options_.operations = operationsIn(standings);
    if (std::ranges::find(options_.operations, plots.operation, &LensOptions::Operation::name) ==
        options_.operations.end()) {
        Lens possible = lens;
        possible.operation.clear();
        readWhole(snapshot, set, possible);
        return;
    }
    metrics_ = metricsFor(set.sample(), plots);
    tickMetrics_ = firstThree({gpuCount(set.sample()) > 0 ? "gpu.stall" : "", plots.tailMetric, plots.throughputMetric,
                               plots.operation + ".max", plots.operation + ".p50"});
    baseline_ = baselineFor(standings, snapshot, lens);
    view_ = mixed_ ? summariseUnmatched(snapshot, standings, metrics_)
                   : summarise(snapshot, set, standings, metrics_, baseline_);
    worst_ = snapshot.placeOf(worstAmong(standings).run().candidate);

    plots = lines.get();
    for (const Standing& standing : standings) {
        Side& side = sides_.emplace_back(Side{.place = snapshot.placeOf(standing.run().candidate)});
        std::ranges::transform(standing.repeats, std::back_inserter(side.runs), &Result::run);
        if (standing.hasFailed() && standing.run().counts()) {
            failing_.push_back(standing.run().candidate);
        }
        if (hasOnlyTotals(standing.run())) {
            view_.cards.at(sides_.size() - 1).remarks.emplace_back("The source has no figures over time.");
        } else if (snapshot.store.isSlim(standing.run().id)) {
            view_.cards.at(sides_.size() - 1).remarks.emplace_back(slimRemark);
        }
        plots.percentiles.emplace_back(seriesOf(standing.run(), side.place)).points =
            byPercentile(standing.pooled, plots.operation);
        std::ranges::transform(tickMetrics_, std::back_inserter(overall_.emplace_back()),
                               [&](const Metric& metric) { return standing.text(metric); });
    }
    if (std::ranges::any_of(standings, [&](const Standing& each) { return snapshot.store.isSlim(each.run().id); })) {
        view_.match += " · slim copy";
    }
    view_.plots = std::move(plots);
    if (!mixed_) {
        addRequirements(view_, snapshot, termsOf(evaluation_), set, standings, lens);
    }
}

std::vector<const Run*> Comparison::Side::repeats() const
{
    std::vector<const Run*> pointers(runs.size());
    std::ranges::transform(runs, pointers.begin(), [](const Run& run) { return &run; });
    return pointers;
}

std::vector<double> Comparison::moments() const
{
    std::vector<double> all;
    for (const Side& side : sides_) {
        const Timeline timeline = timelineOf(side.repeats());
        std::vector<double> own;
        for (std::int64_t tick = 0; tick < std::min(timeline.endTick(), mostMoments); ++tick) {
            own.push_back(toSeconds(timeline.endOf(tick)));
        }
        std::vector<double> both;
        std::ranges::set_union(all, own, std::back_inserter(both));
        all = std::move(both);
    }
    return all;
}

bool Comparison::hasSeveralNodes() const
{
    return std::ranges::any_of(
        sides_, [](const Side& side) { return side.runs.front().nodes.size() > 1 && !isImported(side.runs.front()); });
}

} // namespace fg
