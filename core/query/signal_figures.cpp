#include "core/analysis/stall_words.h"
#include "core/query/evidence_run.h"
#include "core/query/evidence_signals.h"
#include "core/query/jobs.h"
#include "core/query/lines.h"
#include "core/query/profiled_jobs.h"
#include "core/query/run_telemetry.h"
#include "core/query/tick_range.h"
#include "core/record/signals/catalogue.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

std::string_view originOf(std::span<const Run> runs)
{
    if (std::ranges::none_of(runs, &Run::simulated)) {
        return "";
    }
    return std::ranges::all_of(runs, &Run::simulated) ? ", simulated" : ", partly simulated";
}

SignalFigure workloadFigure(const StoreReader& store, std::span<const Run> runs, const RunFocus& focus)
{
    if (isWatch(runs.front())) {
        const std::vector<RankTrace> traces = tracesOf(store, runs.front());
        return traces.empty() ? SignalFigure{.absence = noLoadOfOurs}
                              : stallFigureOf(runs.front(), placeOf(store, runs.front()), traces);
    }
    const std::optional<Metric> metric = Metric::named(focus.metric);
    if (!metric) {
        return {.absence = "This run has no such figure."};
    }
    Plots plots = plotsFor(runs.front(), false, {.operation = focus.operation});
    plots.from = focus.window.from;
    plots.to = focus.window.to;
    const bool isLatency = metric->unit() == Unit::Nanoseconds;
    (isLatency ? plots.tailMetric : plots.throughputMetric) = metric->name();
    for (const Run& run : runs) {
        addTimeLines(plots, store, std::array{&run}, placeOf(store, run));
    }
    return {.title = fmt::format("{}{}", asHeading(labelOf(*metric, runs.front())), originOf(runs)),
            .unit = metric->unit(),
            .series = std::move(isLatency ? plots.tail : plots.throughput),
            .absence = "Nothing was measured in this time."};
}

/// Devices and mounts are named differently on each candidate.
const Track* likest(const NodeTracks& node, const Signal& signal)
{
    if (const Track* same = node.find(signal.name, signal.subject)) {
        return same;
    }
    const std::span<const Track> named = node.named(signal.name);
    const auto busiest = std::ranges::max_element(named, {}, [](const Track& track) {
        return std::accumulate(track.values.begin(), track.values.end(), 0.0,
                               [](double most, double value) { return std::fmax(most, value); });
    });
    return busiest == named.end() ? nullptr : &*busiest;
}

std::vector<Point> pointsOf(const NodeTracks& node, const Track& track, RunTime end)
{
    std::vector<Point> points;
    RunTime at = node.start;
    for (const double value : track.values) {
        if (at < end) {
            at += node.step;
            points.push_back({toSeconds(std::min(at, end)), value});
        }
    }
    return points;
}

std::string titleOf(const Signal& signal, const std::string& host)
{
    const ProbeKind* probe = probeOfSignal(signal.name);
    return fmt::format("{}: {} on {}", probe != nullptr ? probe->name : "other", labelOf(signal), host);
}

void addChanges(SignalFigure& figure, const NodeGists& node)
{
    for (const StateChange& change : node.changes) {
        figure.changes.emplace_back(
            toSeconds(change.at), fmt::format("{}: {}", change.signal.subject, change.to.empty() ? "gone" : change.to));
    }
}

SignalFigure signalFigure(const StoreReader& store, std::span<const Run> runs, Band time, const SignalChoice& choice)
{
    if (choice.signal.name.empty()) {
        return {.absence = choice.absence.empty() ? "" : "Not collected. " + choice.absence};
    }
    SignalFigure figure{.title = titleOf(choice.signal, choice.host),
                        .unit = signalKindOf(choice.signal.name).unit,
                        .absence = store.isSlim(runs.front().id) ? "A slim copy keeps no telemetry over time."
                                                                 : "It was not sampled in this time."};
    for (const Run& run : runs) {
        const bool isOwn = &run == &runs.front();
        const RunTelemetry telemetry(store, run);
        const std::optional<std::size_t> place = telemetry.placeOf(choice.host);
        if (!place) {
            continue;
        }
        const NodeTracks tracks = telemetry.tracks(*place, fromSeconds(time.from), fromSeconds(time.to));
        if (const Track* track = likest(tracks, choice.signal)) {
            Series& series = figure.series.emplace_back(seriesOf(run, placeOf(store, run)));
            series.points = pointsOf(tracks, *track, run.lead().timeline.duration);
            if (isOwn) {
                figure.title = titleOf(track->signal, choice.host);
            } else if (track->signal.subject != choice.signal.subject && !choice.signal.subject.empty()) {
                series.name += fmt::format(" ({})", track->signal.subject);
            }
        }
        if (isOwn) {
            addChanges(figure, telemetry.gists()->nodes.at(*place));
        }
    }
    return figure;
}

} // namespace

SignalFigures readSignalFigures(const std::filesystem::path& evaluation, const RunFocus& focus,
                                const SignalChoice& choice, std::optional<RunKey> beside)
{
    const StoreReader store(evaluation);
    std::vector runs{runAt(store, focus.run)};
    if (beside) {
        runs.push_back(runAt(store, *beside));
    }
    const RunFocus second{focus.run, choice.metric.substr(0, choice.metric.find('.')), choice.metric, focus.window};
    return {workloadFigure(store, runs, focus), choice.metric.empty() ? signalFigure(store, runs, focus.window, choice)
                                                                      : workloadFigure(store, runs, second)};
}

} // namespace fg
