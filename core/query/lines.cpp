#include "core/query/lines.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/measure/units.h"

#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr std::array plottedPercentiles{50.0, 60.0, 70.0, 75.0, 80.0, 85.0,  90.0, 93.0,  95.0,  97.0,  98.0,   98.5,
                                        99.0, 99.3, 99.5, 99.7, 99.8, 99.85, 99.9, 99.95, 99.97, 99.99, 99.995, 99.999};

/// A frozen node completes nothing, and would vanish from the pool. The age of what it waits for stands in for it.
double tailOf(const std::string& operation, const Interval& tick, Duration interval)
{
    const std::optional<double> p99 = valueOf(operation + ".p99", tick);
    const Flow& flow = tick.flow;
    if (flow.oldest > 0ns && (!flow.firstCompletion || std::min(flow.oldest, flow.longestGap) >= interval)) {
        return std::max(p99.value_or(0), static_cast<double>(flow.oldest.count()));
    }
    return p99.value_or(NAN);
}

std::map<std::int64_t, Interval> mergeRepeats(const Snapshot& snapshot, std::span<const Run* const> runs)
{
    std::map<std::int64_t, Interval> ticks;
    for (const Run* run : runs) {
        // A plan's interval can change between repeats, and only ticks of one length line up.
        if (run->lead().timeline.interval == runs.back()->lead().timeline.interval) {
            for (const Interval& tick : snapshot.store.ticks(run->id, run->leadStream)) {
                ticks[tick.tick].append(tick);
            }
        }
    }
    return ticks;
}

std::vector<Point> byPercentile(const Histogram& latency)
{
    std::vector<Point> points;
    for (const double percent : plottedPercentiles) {
        const std::optional<Duration> value = latency.percentile(percent);
        if (value && latency.samplesBeyond(percent) >= enoughSamplesBeyond) {
            points.push_back({percent, static_cast<double>(value->count())});
        }
    }
    return points;
}

std::vector<Band> checkpointsIn(const std::map<std::int64_t, Interval>& ticks, const Timeline& timeline, double from)
{
    std::vector<Band> bands;
    std::optional<std::int64_t> last;
    for (const auto& [number, tick] : ticks) {
        const Band own{toSeconds(timeline.startOf(number)), toSeconds(timeline.endOf(number))};
        if (own.to <= from || counterIn(tick, checkpointActiveCounter).value_or(0) == 0) {
            continue;
        }
        (last == number - 1 ? bands.back() : bands.emplace_back(own)).to = own.to;
        last = number;
    }
    return bands;
}

} // namespace

Plots plotsFor(const Run& run, bool withWarmup)
{
    const Timeline& timeline = run.lead().timeline;
    const Emphasis emphasis = emphasisOf(run);
    const std::optional<Metric> rate = Metric::named(emphasis.rate);
    return {.operation = emphasis.latency,
            .throughputLabel = rate ? rate->label() : "",
            .throughputUnit = rate ? rate->unit() : Unit::BytesPerSecond,
            .from = withWarmup ? -toSeconds(timeline.warmup) : 0,
            .to = toSeconds(timeline.duration)};
}

void addLines(Plots& plots, const Snapshot& snapshot, std::span<const Run* const> runs)
{
    const Run& last = *runs.back();
    const Series empty{
        .name = last.candidate, .candidate = snapshot.placeOf(last.candidate), .simulated = last.simulated()};
    Series& p99 = plots.p99.emplace_back(empty);
    Series& throughput = plots.throughput.emplace_back(empty);
    Series stall = empty;
    // A final flush gives each run a length of its own.
    Timeline timeline = last.lead().timeline;
    for (const Run* run : runs) {
        timeline.duration = std::max(timeline.duration, run->lead().timeline.duration);
    }
    plots.to = std::max(plots.to, toSeconds(timeline.duration));
    const std::map<std::int64_t, Interval> ticks = mergeRepeats(snapshot, runs);
    p99.bands = throughput.bands = stall.bands = checkpointsIn(ticks, timeline, plots.from);
    const std::string rate = emphasisOf(last).rate;
    const bool flushes = last.lead().setting("fsync_at_end") == "true";
    const RunTime flushFrom = flushes ? parseDuration(last.lead().setting("duration")) : never;
    for (const auto& [number, tick] : ticks) {
        if (timeline.startOf(number) >= flushFrom) {
            // What waits here is a sync, and a last tick of a millisecond has no rate worth the name.
            throughput.points.push_back({toSeconds(timeline.endOf(number)), 2 * tick.length >= timeline.interval
                                                                                ? valueOf(rate, tick).value_or(NAN)
                                                                                : NAN});
        } else if (number >= 0 || plots.from < 0) {
            const double time = toSeconds(timeline.endOf(number));
            p99.points.push_back({time, tailOf(plots.operation, tick, timeline.interval)});
            throughput.points.push_back({time, valueOf(rate, tick).value_or(NAN)});
            stall.points.push_back({time, valueOf("gpu.stall", tick).value_or(NAN)});
        }
    }
    if (gpuCount(last) > 0) {
        plots.stall.push_back(std::move(stall));
    }

    Interval total;
    for (const Run* run : runs) {
        total.append(snapshot.store.merged(run->id, run->leadStream, std::nullopt, 0,
                                           snapshot.store.pooledEnd(run->id, run->leadStream)));
    }
    plots.percentiles.emplace_back(empty).points = byPercentile(total.ops[plots.operation].latency);
}

} // namespace fg
