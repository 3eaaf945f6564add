#include "core/analysis/profiled_stall.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

constexpr std::size_t mostEdges = 2000;
/// Prefetching hides slow storage for about this many steps.
constexpr std::size_t fewSteps = 20;

/// Where a trace starts or ends, and as many of the edges between slices as there is room for.
std::vector<RunTime> edgesOf(std::span<const RankTrace> traces)
{
    std::vector<RunTime> edges;
    std::vector<RunTime> inner;
    for (const RankTrace& trace : traces) {
        if (trace.laidAt) {
            edges.insert(edges.end(), {*trace.laidAt, *trace.laidAt + trace.length()});
            std::ranges::transform(trace.slices, std::back_inserter(inner),
                                   [&](const StallSlice& slice) { return *trace.laidAt + slice.to; });
        }
    }
    std::ranges::sort(inner);
    for (std::size_t place = 0; place < inner.size(); place += ceilDivide(inner.size(), mostEdges)) {
        edges.push_back(inner[place]);
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    return edges;
}

std::string among(std::size_t count, std::span<const RankTrace> traces)
{
    if (count == traces.size()) {
        return count == 1 ? "The trace has" : "The traces have";
    }
    return fmt::format("Of {} traces, {} {}", traces.size(), count, count == 1 ? "has" : "have");
}

std::optional<Caveat> missingRanks(std::span<const RankTrace> traces)
{
    std::set<std::int64_t> ranks;
    std::int64_t all = 0;
    for (const RankTrace& trace : traces) {
        if (trace.rank) {
            ranks.insert(*trace.rank);
            all = std::max(all, trace.worldSize.value_or(0));
        }
    }
    if (std::ssize(ranks) >= all) {
        return std::nullopt;
    }
    return Caveat{"missing_ranks", fmt::format("The traces are of {} of the job's {} ranks, and another may wait "
                                               "longer. Import one for each rank.",
                                               ranks.size(), all)};
}

} // namespace

StallFigure leadingFigureOf(std::span<const RankTrace> traces)
{
    const StallShares shares = sharesOf(traces);
    if (!shares.stall && (shares.wait || shares.idle)) {
        return shares.wait ? loaderWait : gpuIdle;
    }
    return measuredStall;
}

std::optional<std::size_t> worstOf(std::span<const RankTrace> traces, const StallFigure& figure)
{
    const auto shareOf = [&](const RankTrace& trace) { return sharesOf(trace.times()).*figure.share; };
    const auto worst = std::ranges::max_element(traces, {}, shareOf);
    return worst != traces.end() && shareOf(*worst) ? std::optional<std::size_t>(worst - traces.begin()) : std::nullopt;
}

std::vector<Point> courseOf(std::span<const RankTrace> traces, const StallFigure& figure)
{
    const std::vector<RunTime> edges = edgesOf(traces);
    // For the time that ends at each edge. Within a slice, a figure is taken to be even.
    std::vector<double> some(edges.size());
    std::vector<double> all(edges.size());
    for (const RankTrace& trace : traces) {
        for (const auto& [start, end, times] : trace.slices) {
            if (!trace.laidAt || !(times.*figure.time) || end <= start) {
                continue;
            }
            const RunTime from = *trace.laidAt + start;
            const RunTime to = *trace.laidAt + end;
            const double weight = static_cast<double>(std::max<std::size_t>(trace.gpus, 1)) / toSeconds(to - from);
            for (std::size_t edge = std::ranges::upper_bound(edges, from) - edges.begin();
                 edge > 0 && edge < edges.size() && edges[edge - 1] < to; ++edge) {
                const double part = weight * toSeconds(std::min(to, edges[edge]) - std::max(from, edges[edge - 1]));
                some[edge] += part * toSeconds(*(times.*figure.time));
                all[edge] += part * toSeconds(times.covered);
            }
        }
    }
    std::vector<Point> points;
    for (std::size_t edge = 1; edge < edges.size(); ++edge) {
        const double from = toSeconds(edges[edge - 1]);
        const double to = toSeconds(edges[edge]);
        if (all[edge] <= 0) {
            points.push_back({(from + to) / 2, NAN});
            continue;
        }
        const double percent = 100 * some[edge] / all[edge];
        if (all[edge - 1] <= 0) {
            points.push_back({from, percent});
        }
        points.push_back({to, percent});
    }
    return points;
}

std::optional<Band> tracedTime(std::span<const RankTrace> traces)
{
    const std::vector<RunTime> edges = edgesOf(traces);
    return edges.empty() ? std::nullopt : std::optional(Band{toSeconds(edges.front()), toSeconds(edges.back())});
}

std::string stallFinding(std::span<const RankTrace> traces)
{
    const StallShares shares = sharesOf(traces);
    const auto text = [](std::optional<double> percent) { return format(percent.value(), Unit::Percent); };
    if (shares.stall) {
        return fmt::format("Measured stall is {} of the traced time, and the host waited for the DataLoader for {}.",
                           text(shares.stall), text(shares.wait));
    }
    if (shares.wait) {
        return fmt::format("Measured stall is unknown. The host waited for the DataLoader for {} of the traced time.",
                           text(shares.wait));
    }
    return shares.idle ? fmt::format("Measured stall is unknown. The GPU was idle for {} of the traced time, for any "
                                     "reason.",
                                     text(shares.idle))
                       : "Measured stall is unknown: only steps were traced.";
}

std::vector<Caveat> caveatsOnTraces(std::span<const RankTrace> traces)
{
    std::vector<Caveat> caveats;
    const auto add = [&](const char* code, bool (*holds)(const RankTrace&), std::string_view rest) {
        if (const auto count = std::ranges::count_if(traces, holds); count > 0) {
            caveats.push_back({code, fmt::format("{} {}", among(count, traces), rest)});
        }
    };
    add(
        "no_loader_events", [](const RankTrace& trace) { return trace.waits.count == 0; },
        "no DataLoader events, so wait and stall are unknown there. Profile the loop that iterates over the "
        "DataLoader, with CPU activities.");
    add(
        "no_gpu_events", [](const RankTrace& trace) { return trace.gpus == 0; },
        "no work on a GPU, so stall is unknown there: the GPU may have worked while the host waited. Profile with "
        "CUDA activities.");
    add(
        "no_steps", [](const RankTrace& trace) { return trace.steps.count == 0; },
        "no steps, so shares are of all the time from the first event to the last. Give the profiler a schedule, and "
        "call its step().");
    add(
        "few_steps", [](const RankTrace& trace) { return trace.steps.count > 0 && trace.steps.count < fewSteps; },
        fmt::format("under {} steps, in which batches that were fetched ahead can hide slow storage. Record more.",
                    fewSteps));
    add(
        "waits_aside", [](const RankTrace& trace) { return trace.waitsAside; },
        "waits on a thread that runs no steps. They count, though the steps may not have waited for that thread.");
    add(
        "untimed_events", [](const RankTrace& trace) { return trace.untimed > 0; },
        "events without a sound time, which are left out. If they were work on a GPU, it seems idler than it was.");
    add(
        "collectives", [](const RankTrace& trace) { return trace.hasCollectives && trace.waits.count > 0; },
        "collectives, in which a GPU counts as busy while it waits for another rank. The job may lose as much as its "
        "worst rank, or more.");
    if (const std::optional<Caveat> missing = missingRanks(traces)) {
        caveats.push_back(*missing);
    }
    return caveats;
}

} // namespace fg
