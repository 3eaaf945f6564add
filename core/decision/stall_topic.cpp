#include "core/decision/stall_topic.h"

#include "core/analysis/profiled_stall.h"
#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/profiled_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

constexpr std::size_t mostRanks = 32;
constexpr std::size_t mostEmulated = 16;

doc::Cell percentCell(std::optional<double> percent)
{
    return figureCell(percent, Unit::Percent);
}

doc::Cell timeCell(const EventLengths& lengths, Duration time)
{
    return figureCell(lengths.count > 0 ? std::optional(static_cast<double>(time.count())) : std::nullopt,
                      Unit::Nanoseconds);
}

doc::Tiles tilesOf(std::span<const RankTrace> traces)
{
    const StallShares shares = sharesOf(traces);
    doc::Tiles tiles;
    for (const auto& [figure, meaning] : {std::pair{measuredStall, "GPU idle while the host waits"},
                                          {loaderWait, "on the host"},
                                          {gpuIdle, "for any reason"}}) {
        doc::Tiles::Tile tile{.label = figure.label, .figure = percentCell(shares.*figure.share), .lines = {meaning}};
        if (const std::optional<std::size_t> worst = worstOf(traces, figure); worst && traces.size() > 1) {
            tile.lines.push_back(fmt::format("worst: {}, {}", traces[*worst].name(*worst),
                                             percentCell(sharesOf(traces[*worst].times()).*figure.share).text));
        }
        tiles.tiles.push_back(std::move(tile));
    }
    EventLengths steps;
    double total = 0;
    for (const RankTrace& trace : traces) {
        steps.count += trace.steps.count;
        steps.longest = std::max(steps.longest, trace.steps.longest);
        total += static_cast<double>(trace.steps.total.count());
    }
    doc::Tiles::Tile step{.label = "Step time, mean", .figure = figureCell(std::nullopt, Unit::Nanoseconds)};
    if (steps.count > 0) {
        step.figure = figureCell(total / static_cast<double>(steps.count), Unit::Nanoseconds);
        step.lines = {"of " + plural(steps.count, "step"), "longest " + format(steps.longest)};
    }
    tiles.tiles.push_back(std::move(step));
    return tiles;
}

std::optional<doc::Picture> readingPicture(Series series, const JobProfile& profile, Band time)
{
    series.points.clear();
    for (std::size_t step = 0; step < profile.reading.size(); ++step) {
        const double end = static_cast<double>(step + 1) * profile.step;
        if (end >= time.from - profile.step && end <= time.to + profile.step) {
            series.points.push_back({end, profile.reading[step]});
        }
    }
    if (series.points.empty()) {
        return std::nullopt;
    }
    return doc::Picture{.title = "Reading, in the same time",
                        .caption = "If reading is not at its limit while the GPUs stall, look at the loader's workers.",
                        .figure = doc::OverTime{{std::move(series)}, Unit::BytesPerSecond, time.from, time.to}};
}

void addPictures(doc::Blocks& blocks, const SignalFigure& stall, Band traced, const Run& job, const JobProfile* profile)
{
    Band shown = traced;
    std::string caption =
        fmt::format("Step by step, over {}.", format((traced.to - traced.from) * 1e9, Unit::Nanoseconds));
    if (!isProfilerRun(job)) {
        // A few beats on either side, since a trace can be shorter than one.
        const double margin = 3 * toSeconds(job.lead().timeline.interval);
        shown = {std::max(0.0, traced.from - margin),
                 std::min(toSeconds(job.lead().timeline.duration), traced.to + margin)};
        caption += fmt::format(" It begins {:.1f} s {} the watching did.", std::abs(traced.from),
                               traced.from < 0 ? "before" : "after");
    }
    addInPairs(blocks,
               {doc::Picture{.title = stall.title,
                             .caption = caption,
                             .figure = doc::OverTime{stall.series, Unit::Percent, shown.from, shown.to}},
                profile != nullptr && profile->hasFigures() ? readingPicture(stall.series.front(), *profile, shown)
                                                            : std::nullopt});
}

/// The kinds never share a column.
doc::Row workloadRow(const Grounds& grounds, const MatchedSet& set, const Standing& standing, const Metric& stall)
{
    const Run& run = standing.run();
    doc::Row row{{{.text = set.workload, .note = run.source == "measured" ? set.variant : run.source},
                  grounds.candidateCell(run.candidate),
                  countCell(gpuCount(run)),
                  {.text = "–"}}};
    if (onRealGpus(run)) {
        row.cells.push_back({.text = "–"});
    }
    row.cells.push_back(figureCell(standing, stall));
    return row;
}

std::optional<doc::Table> besideEmulated(const Grounds& grounds, const Run& job, const std::string& candidate,
                                         std::span<const RankTrace> traces)
{
    const Metric stall = Metric::named("gpu.stall").value();
    GpuKinds kinds;
    std::vector<doc::Row> rows;
    for (const MatchedSet& set : grounds.snapshot.sets) {
        for (const Standing& standing :
             gpuCount(set.sample()) > 0 ? grounds.standingsIn(set) : std::vector<Standing>()) {
            if (standing.run().counts() && stall.of(standing.pooled)) {
                kinds.add(standing.run());
                rows.push_back(workloadRow(grounds, set, standing, stall));
            }
        }
    }
    if (rows.empty()) {
        return std::nullopt;
    }
    doc::Table table{.title = "Measured beside emulated",
                     .columns = {{"Workload"},
                                 {"Candidate"},
                                 {"GPUs", Kind::Figures},
                                 {measuredStall.label, Kind::Figures},
                                 {"Stall, emulated", Kind::Figures}},
                     .caption =
                         "They are never pooled or compared. A workload's stall is the storage's alone, checkpoints "
                         "included. Your job's includes decoding and augmenting, and no checkpoint. Only "
                         "a workload's stall is judged and priced."};
    if (rows.size() > mostEmulated) {
        std::ranges::stable_partition(rows, [&](const doc::Row& row) { return row.cells[1].text == candidate; });
        table.caption += fmt::format(" The results have {} more.", rows.size() - mostEmulated);
        rows.resize(mostEmulated);
    }
    rows.front().startsGroup = true;
    const std::optional<std::size_t> gpus = gpusIn(traces);
    table.rows.push_back({{{.text = "Your job", .strong = true},
                           {.text = candidate,
                            .note = job.simulated() ? "simulated" : "",
                            .candidate = grounds.snapshot.placeOf(candidate)},
                           gpus ? countCell(*gpus) : percentCell(std::nullopt),
                           percentCell(sharesOf(traces).stall),
                           {.text = "–"}}});
    std::ranges::move(rows, std::back_inserter(table.rows));
    if (kinds.real) {
        table.columns[3].title += " by the profiler";
        table.columns.push_back({fmt::format("Stall, {}", measuredByCuda), Kind::Figures});
        for (doc::Row& row : table.rows) {
            row.cells.resize(table.columns.size(), {.text = "–"});
        }
    }
    return table;
}

doc::Blocks blocksOn(const Grounds& grounds, Run job, const JobProfile* profile, std::span<const RankTrace> traces)
{
    const std::vector<std::string> stored = grounds.snapshot.store.candidates();
    const std::size_t place = std::ranges::find(stored, job.candidate) - stored.begin();
    job.candidate = grounds.snapshot.candidates.at(place);
    doc::Blocks blocks{
        doc::Heading{fmt::format("Measured stall of run {}, on {}{}", job.id, job.candidate,
                                 job.simulated() ? " (simulated)" : "")},
        doc::Text{fmt::format("Imported from {} of PyTorch's profiler{}.", plural(traces.size(), "trace"),
                              isProfilerRun(job) ? ", with no telemetry beside" : ""),
                  doc::Text::Style::Note},
        doc::Text{stallFinding(traces), doc::Text::Style::Lead}, tilesOf(traces)};
    const SignalFigure stall = stallFigureOf(job, place, traces);
    if (!stall.series.empty()) {
        addPictures(blocks, stall, tracedTime(traces).value(), job, profile);
    }
    if (std::optional<doc::Table> beside = besideEmulated(grounds, job, job.candidate, traces)) {
        blocks.emplace_back(std::move(*beside));
    }
    blocks.emplace_back(ranksTable(traces, !grounds.audience.hideHosts));
    doc::List notes;
    std::ranges::transform(caveatsOnTraces(traces), std::back_inserter(notes.items), &Caveat::message);
    if (const auto off = std::ranges::count(traces, std::optional<RunTime>(), &RankTrace::laidAt); off > 0) {
        notes.items.push_back(
            fmt::format("Not drawn: {}, whose clock shows no time that was watched.", plural(off, "trace")));
    }
    if (!notes.items.empty()) {
        blocks.emplace_back(std::move(notes));
    }
    return blocks;
}

} // namespace

doc::Blocks stallBlocks(const Grounds& grounds, const Run& job, const JobProfile* profile)
{
    const std::vector<RankTrace> traces = tracesOf(grounds.snapshot.store, job);
    return traces.empty() ? doc::Blocks() : blocksOn(grounds, job, profile, traces);
}

doc::Blocks stallBlocks(const std::filesystem::path& evaluation, const StoreReader& store, const Run& job,
                        const JobProfile* profile)
{
    const std::vector<RankTrace> traces = tracesOf(store, job);
    return traces.empty() ? doc::Blocks() : blocksOn(Grounds(evaluation), job, profile, traces);
}

doc::Table ranksTable(std::span<const RankTrace> traces, bool withNames)
{
    doc::Table table{.title = "Rank by rank", .columns = {{"Trace"}, {"Host"}}};
    for (const char* title :
         {measuredStall.label, loaderWait.label, gpuIdle.label, "Steps", "Step, median", "Longest wait"}) {
        table.columns.push_back({title, Kind::Figures});
    }
    std::vector<std::size_t> places(traces.size());
    std::iota(places.begin(), places.end(), 0);
    if (places.size() > mostRanks) {
        const StallFigure figure = leadingFigureOf(traces);
        std::ranges::stable_sort(places, std::greater(),
                                 [&](std::size_t place) { return sharesOf(traces[place].times()).*figure.share; });
        places.resize(mostRanks);
        table.caption =
            fmt::format("The worst {} of {}. `feedgauge results --json` has all.", mostRanks, traces.size());
    }
    for (const std::size_t place : places) {
        const RankTrace& trace = traces[place];
        const StallShares shares = sharesOf(trace.times());
        table.rows.push_back({{{.text = trace.name(place), .note = withNames ? printable(trace.file, 40) : ""},
                               {.text = withNames ? trace.host : ""},
                               percentCell(shares.stall),
                               percentCell(shares.wait),
                               percentCell(shares.idle),
                               countCell(trace.steps.count),
                               timeCell(trace.steps, trace.steps.median),
                               timeCell(trace.waits, trace.waits.longest)}});
    }
    dropEmptyColumns(table);
    return table;
}

} // namespace fg
