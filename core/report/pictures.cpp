#include "core/report/pictures.h"

#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/decision/requirement.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"
#include "core/query/lines.h"
#include "core/query/shown_stall.h"
#include "core/query/tick_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

bool hasPoints(const Series& line)
{
    return std::ranges::any_of(line.points, [](const Point& point) { return !std::isnan(point.y); });
}

/// "The highest is 329 ms, on B at 0:07."
std::string extremeOf(std::span<const Series> lines, Unit unit, bool highest)
{
    const Series* whose = nullptr;
    Point found;
    for (const Series& line : lines) {
        for (const Point& point : line.points) {
            if (!std::isnan(point.y) && (whose == nullptr || (highest ? point.y > found.y : point.y < found.y))) {
                whose = &line;
                found = point;
            }
        }
    }
    return fmt::format("The {} is {}, on {} at {}.", highest ? "highest" : "lowest", format(found.y, unit), whose->name,
                       formatClock(std::chrono::seconds(std::llround(found.x))));
}

} // namespace

Plots plotsOf(const Material& material, const MatchedSet& set, const Lens& lens, std::optional<Band> time)
{
    Plots plots = plotsFor(set.sample(), false, lens);
    for (const Entry& entry : set.entries) {
        plots.to = std::max(plots.to, toSeconds(timelineOf(entry.runs).duration));
    }
    if (time) {
        plots.from = time->from;
        plots.to = std::min(plots.to, time->to);
    }
    for (const Entry& entry : set.entries) {
        material.proceed();
        if (entry.counts() && plots.from < plots.to) {
            addTimeLines(plots, material.snapshot.store, entry.runs, material.snapshot.placeOf(entry.candidate));
        }
    }
    return plots;
}

std::optional<doc::Picture> overTime(const Material& material, const MatchedSet& set, const Plots& plots,
                                     std::string_view shows)
{
    const bool rate = shows == "throughput";
    const std::string& drawn = rate ? plots.throughputMetric : plots.tailMetric;
    const std::vector<Series>& others = rate ? plots.throughput : plots.tail;
    const std::optional<Metric> metric = Metric::named(shows == "stall" ? "gpu.stall" : drawn);
    const std::vector<Series>& lines = shows == "stall" ? plots.stall : others;
    if (!metric || std::ranges::none_of(lines, hasPoints)) {
        return std::nullopt;
    }
    const bool shaded = std::ranges::any_of(lines, [](const Series& line) { return !line.bands.empty(); });
    return doc::Picture{.title = asHeading(phraseOf(*metric, set.sample())) + " over time",
                        .caption = extremeOf(lines, metric->unit(), !rate) + (shaded ? " Checkpoints are shaded." : ""),
                        .figure = doc::OverTime{lines, metric->unit(), plots.from, plots.to,
                                                limitsOn(material.grounds.terms, set, *metric)}};
}

std::optional<doc::Picture> percentilePicture(std::vector<Series> series, const std::string& operation)
{
    std::erase_if(series, std::not_fn(hasPoints));
    if (series.empty()) {
        return std::nullopt;
    }
    return doc::Picture{.title = "Latency by percentile: " + operationLabel(operation),
                        .caption = "Lower is better. A line ends where under ten samples lie beyond it.",
                        .figure = doc::ByPercentile{std::move(series)}};
}

std::optional<doc::Picture> repeatsPicture(const Material& material, const Matchup& matchup)
{
    if (matchup.metrics.empty()) {
        return std::nullopt;
    }
    const Metric& metric = matchup.metrics.front();
    doc::Repeats repeats{.unit = metric.unit(), .limits = limitsOn(material.grounds.terms, *matchup.set, metric)};
    for (const Standing& standing : matchup.standings) {
        const Run& run = standing.run();
        if (const std::optional<Estimate> mean = meanOfRepeats(metric, standing); mean && run.counts()) {
            repeats.lines.push_back(
                {run.candidate, material.snapshot.placeOf(run.candidate), run.simulated(), standing.values(metric),
                 mean->bounds ? std::optional(Band{mean->bounds->low, mean->bounds->high}) : std::nullopt});
        }
    }
    if (repeats.lines.empty()) {
        return std::nullopt;
    }
    return doc::Picture{.title = asHeading(phraseOf(metric, matchup.sample())) + " in each repeat",
                        .caption = metric.lowerIsBetter() ? "Lower is better." : "Higher is better.",
                        .figure = std::move(repeats)};
}

std::optional<doc::Picture> scalingPicture(std::vector<Series> series, const Plots& plots)
{
    std::erase_if(series, std::not_fn(hasPoints));
    if (series.empty()) {
        return std::nullopt;
    }
    return doc::Picture{.title = asHeading(plots.throughputLabel) + " per node",
                        .caption = "A level line means that no node gets less as others join.",
                        .figure = doc::ByScale{std::move(series), plots.throughputUnit}};
}

std::optional<doc::Picture> loadPicture(const SweepView& sweep)
{
    if (std::ranges::none_of(sweep.figure.lines, hasPoints, &LoadLine::pooled)) {
        return std::nullopt;
    }
    return doc::Picture{.title = "Latency against load, by " + sweep.figure.key,
                        .caption =
                            "Lower and further right is better." +
                            std::string(sweep.kneeNote.empty()
                                            ? ""
                                            : " The knee is the load with the most throughput per mean latency."),
                        .figure = sweep.figure};
}

std::optional<doc::Picture> busyPicture(const SearchView& search)
{
    if (std::ranges::none_of(search.lines, hasPoints)) {
        return std::nullopt;
    }
    return doc::Picture{.title =
                            "Busy time of " + gpuKindsOn(search.summary.cards).adjective() + " GPUs, by GPUs per node",
                        .caption = fmt::format("A candidate feeds as many GPUs as it keeps {:g}% busy.", search.busy),
                        .figure = doc::Busy{search.lines, search.busy}};
}

} // namespace fg
