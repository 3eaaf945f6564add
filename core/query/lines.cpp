#include "core/query/lines.h"

#include "core/analysis/bucket_fit.h"
#include "core/analysis/emphasis.h"
#include "core/measure/units.h"
#include "core/query/endpoint_series.h"
#include "core/query/events.h"
#include "core/query/imported_marks.h"
#include "core/query/signal_alerts.h"
#include "core/query/tail.h"
#include "core/query/tick_range.h"
#include "core/record/imported.h"
#include "core/store/schema.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <future>

namespace fg {
namespace {

constexpr std::array plottedPercentiles{50.0, 60.0, 70.0, 75.0, 80.0, 85.0,  90.0, 93.0,  95.0,  97.0,  98.0,   98.5,
                                        99.0, 99.3, 99.5, 99.7, 99.8, 99.85, 99.9, 99.95, 99.97, 99.99, 99.995, 99.999};

/// About two to a pixel. An outline has several ticks for each roll-up, so fewer of those will do.
constexpr std::int64_t mostTicks = 2400;
constexpr std::int64_t mostRollUps = 400;

struct MergedTick {
    Interval interval;
    std::int64_t repeats = 0;
};

std::int64_t spanFor(TickRange range)
{
    if (range.to - range.from <= mostTicks) {
        return 1;
    }
    return (range.to - range.from) / rollUpSpans.front() <= mostRollUps ? rollUpSpans.front() : rollUpSpans.back();
}

/// A spike in one repeat must be drawn with what the others did at that time, so all are read at the same ticks.
std::vector<std::int64_t> outlineOf(const StoreReader& store, std::span<const Run* const> runs, TickRange range)
{
    std::set<std::int64_t> ticks{range.from, range.to - 1};
    // Warm-up has no roll-ups.
    for (std::int64_t tick = range.from; tick < 0; tick += 1 - (range.from / mostTicks)) {
        ticks.insert(tick);
    }
    for (const Run* run : runs) {
        const std::vector<std::int64_t> own =
            store.outline(run->id, run->leadStream, spanFor(range), std::max<std::int64_t>(range.from, 0), range.to);
        ticks.insert(own.begin(), own.end());
    }
    return {ticks.begin(), ticks.end()};
}

std::map<std::int64_t, MergedTick> mergeRepeats(const StoreReader& store, std::span<const Run* const> runs,
                                                TickRange range, StoreReader::Only only)
{
    const bool all = spanFor(range) == 1;
    const std::vector<std::int64_t> outline = all ? std::vector<std::int64_t>() : outlineOf(store, runs, range);
    std::map<std::int64_t, MergedTick> ticks;
    for (const Run* run : runs) {
        if (hasOnlyTotals(*run)) {
            continue;
        }
        for (Interval& tick : all ? store.rows(run->id, run->leadStream, std::nullopt, 1, range.from, range.to, only)
                                  : store.ticksAt(run->id, run->leadStream, outline, only)) {
            MergedTick& merged = ticks[tick.tick];
            if (merged.repeats++ == 0) {
                merged.interval = std::move(tick);
            } else {
                merged.interval.append(tick);
            }
        }
    }
    return ticks;
}

/// Of the run's own job, and of the other members of its mix.
std::vector<Band> checkpointsIn(const StoreReader& store, std::span<const Run* const> runs, const Timeline& timeline,
                                TickRange range)
{
    const std::int64_t span =
        std::max(spanFor(range) == rollUpSpans.back() ? rollUpSpans.front() : 1, store.grain(runs.back()->id).pool);
    std::set<std::int64_t> active;
    for (const Run* run : runs) {
        for (std::uint32_t stream = 0; stream < run->streams.size(); ++stream) {
            const Stream& member = run->streams[stream];
            const bool saves = member.kind == "checkpoint" && member.setting("mode") != "restore";
            if (saves ? stream != run->leadStream : !member.setting("checkpoint.size").empty()) {
                const std::vector<std::int64_t> own =
                    store.ticksWith(run->id, stream, saves ? flightCounter : checkpointActiveCounter, span,
                                    floorDivide(range.from, span) * span, range.to);
                active.insert(own.begin(), own.end());
            }
        }
    }
    std::vector<Band> bands;
    for (const std::int64_t tick : active) {
        const Band own = timeOf({tick, tick + span}, timeline);
        (active.contains(tick - span) ? bands.back() : bands.emplace_back(own)).to = own.to;
    }
    return bands;
}

std::vector<Alert> signalAlertsOf(const StoreReader& store, std::span<const Run* const> runs,
                                  const Thresholds& thresholds)
{
    std::vector<Alert> alerts;
    for (const Run* run : runs) {
        SignalWatch watch;
        watch.advance(store, *run, thresholds);
        std::ranges::move(watch.alerts(), std::back_inserter(alerts));
    }
    return alerts;
}

std::vector<Series> spliced(std::vector<Series> whole, const std::vector<Series>& part, Band time)
{
    for (std::size_t index = 0; index < std::min(whole.size(), part.size()); ++index) {
        const Series& fine = part[index];
        if (fine.points.empty()) {
            continue;
        }
        std::vector<Point>& points = whole[index].points;
        const auto first = std::ranges::lower_bound(points, fine.points.front().x, {}, &Point::x);
        const auto last = std::ranges::upper_bound(points, fine.points.back().x, {}, &Point::x);
        points.insert(points.erase(first, last), fine.points.begin(), fine.points.end());

        std::vector<Band>& bands = whole[index].bands;
        std::erase_if(bands, [&](const Band& band) { return band.to >= time.from && band.from <= time.to; });
        bands.insert(std::ranges::upper_bound(bands, time.from, {}, &Band::from), fine.bands.begin(), fine.bands.end());
    }
    return whole;
}

} // namespace

Plots plotsFor(const Run& run, bool withWarmup, const Lens& lens)
{
    const Emphasis emphasis = emphasisOf(run);
    const std::string operation = lens.operation.empty() ? emphasis.latency : lens.operation;
    std::optional<Metric> rate = Metric::named(emphasis.rate);
    if (operation != emphasis.latency) {
        for (const char* statistic : {".iops", ".throughput"}) {
            const std::optional<Metric> own = Metric::named(operation + statistic);
            rate = own && own->meansSomething() ? own : rate;
        }
    }
    const std::optional<Metric> tail = Metric::named(operation + "." + lens.percentile);
    const Timeline& timeline = run.lead().timeline;
    return {.operation = operation,
            .tailMetric = tail ? tail->name() : "",
            .tailLabel = tail ? tail->phrase() : "",
            .throughputMetric = rate ? rate->name() : "",
            .throughputLabel = rate ? rate->label() : "",
            .throughputUnit = rate ? rate->unit() : Unit::BytesPerSecond,
            .from = withWarmup ? -toSeconds(timeline.warmup) : 0,
            .to = toSeconds(timeline.duration)};
}

std::size_t placeOf(const StoreReader& store, const Run& run)
{
    const std::vector<std::string> candidates = store.candidates();
    return static_cast<std::size_t>(std::ranges::find(candidates, run.candidate) - candidates.begin());
}

Series seriesOf(const Run& run, std::size_t place)
{
    return {.name = run.candidate + (isImported(run) ? importedMark : ""),
            .candidate = place,
            .simulated = run.simulated()};
}

void addTimeLines(Plots& plots, const StoreReader& store, std::span<const Run* const> runs, std::size_t place,
                  const Thresholds* thresholds)
{
    const Run& last = *runs.back();
    const std::vector<const Run*> inStep = repeatsInStep(runs);
    const Timeline timeline = timelineOf(inStep);
    const TickRange range = ticksOf({plots.from, plots.to}, timeline);
    plots.outlined = plots.outlined || spanFor(range) > 1 || store.grain(last.id).pool > 1;

    Series tail = seriesOf(last, place);
    tail.bands = checkpointsIn(store, inStep, timeline, range);
    tail.fault = faultIn(runs);
    Series throughput = tail;
    Series stall = tail;
    const std::optional<Metric> tailMetric = Metric::named(plots.tailMetric);
    const std::optional<Metric> rateMetric = Metric::named(plots.throughputMetric);
    const std::optional<Metric> stallMetric = Metric::named("gpu.stall");
    const std::int64_t flushFrom = endOfWork(last);
    const Thresholds limits = thresholds != nullptr ? thresholdsFor(last, *thresholds) : Thresholds();
    EventFinder events(plots.events, last.candidate, timeline.interval, &limits);
    const bool oneOperation = rateMetric && rateMetric->operation() == plots.operation;
    const bool hasRate = rateMetric && !lacksEndpoint(last, rateMetric->operation());
    for (const auto& [number, merged] :
         mergeRepeats(store, inStep, range, oneOperation ? StoreReader::Only(plots.operation) : std::nullopt)) {
        const Interval& tick = merged.interval;
        const double time = toSeconds(timeline.endOf(number));
        // A last tick of a millisecond has no rate worth the name.
        const bool sliver = number > 0 && 2 * tick.length < merged.repeats * timeline.interval;
        throughput.points.push_back({time, hasRate && !sliver ? rateMetric->of(tick).value_or(NAN) : NAN});
        if (number < flushFrom) {
            tail.points.push_back({time, tailMetric ? tailOf(*tailMetric, tick, timeline.interval) : NAN});
            stall.points.push_back({time, stallMetric->of(tick).value_or(NAN)});
            events.look(time, tick);
        }
    }
    events.addCheckpoints(tail.bands);
    events.addFault(runs);
    if (thresholds != nullptr) {
        events.addAlerts(signalAlertsOf(store, runs, *thresholds));
    }
    events.addNotes(store.notes(), runs);

    plots.tail.push_back(std::move(tail));
    plots.throughput.push_back(std::move(throughput));
    if (gpuCount(last) > 0) {
        plots.stall.push_back(std::move(stall));
    }
}

Plots withTimeLines(Plots plots, const std::filesystem::path& evaluation, std::span<const RunsAndPlace> candidates)
{
    // Only a window of the whole has a start above zero, and the whole has the events.
    const std::optional<Thresholds> thresholds =
        plots.from > 0 ? std::nullopt : std::optional(thresholdsIn(termsOf(evaluation)));
    std::vector<std::future<Plots>> parts;
    parts.reserve(candidates.size());
    for (const RunsAndPlace& candidate : candidates) {
        parts.push_back(std::async(std::launch::async, [&evaluation, &candidate, &thresholds, own = plots]() mutable {
            addTimeLines(own, StoreReader(evaluation), candidate.first, candidate.second,
                         thresholds ? &*thresholds : nullptr);
            return std::move(own);
        }));
    }
    for (std::future<Plots>& part : parts) {
        Plots own = part.get();
        for (const auto figure : {&Plots::tail, &Plots::throughput, &Plots::stall}) {
            std::ranges::move(own.*figure, std::back_inserter(plots.*figure));
        }
        for (Event& event : own.events) {
            addEvent(plots.events, std::move(event));
        }
        plots.outlined = plots.outlined || own.outlined;
    }
    return plots;
}

void addLines(Plots& plots, const Snapshot& snapshot, std::span<const Run* const> runs)
{
    plots.to = std::max(plots.to, toSeconds(timelineOf(runs).duration));
    addTimeLines(plots, snapshot.store, runs, snapshot.placeOf(runs.back()->candidate));
}

std::vector<Point> byPercentile(const Interval& interval, const std::string& operation)
{
    std::vector<Point> points;
    const auto tally = interval.ops.find(operation);
    if (tally == interval.ops.end()) {
        return points;
    }
    const Histogram& latency = tally->second.latency;
    for (const double percent : plottedPercentiles) {
        if (isReported(interval)) {
            const Metric metric = Metric::named(fmt::format("{}.p{}", operation, percent)).value();
            if (const std::optional<double> given = metric.of(interval); given && !metric.hasFewSamples(interval)) {
                points.push_back({percent, *given});
            }
            continue;
        }
        const std::optional<Duration> value = latency.percentile(percent);
        if (value && latency.samplesBeyond(percent) >= enoughSamplesBeyond) {
            points.push_back({percent, static_cast<double>(value->count())});
        }
    }
    return points;
}

Plots spliced(Plots whole, const Plots& part)
{
    const Band time{part.from, part.to};
    whole.tail = spliced(std::move(whole.tail), part.tail, time);
    whole.throughput = spliced(std::move(whole.throughput), part.throughput, time);
    whole.stall = spliced(std::move(whole.stall), part.stall, time);
    return whole;
}

} // namespace fg
