#include "core/decision/job_topic.h"

#include "core/decision/cells.h"
#include "core/decision/grounds.h"
#include "core/decision/network_brief.h"
#include "core/decision/stall_topic.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/profiled_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

using Kind = doc::Column::Kind;
using Style = doc::Text::Style;

constexpr std::size_t mostRows = 32;
constexpr std::size_t mostPoints = 2000;

std::string clockText(double seconds)
{
    return formatClock(Duration(std::llround(seconds * 1e9)));
}

std::string lengthText(double seconds)
{
    return seconds < 60 ? format(seconds * 1e9, Unit::Nanoseconds) : clockText(seconds);
}

std::string rateText(double rate)
{
    return format(rate, Unit::BytesPerSecond);
}

doc::Cell sizeCell(std::optional<double> bytes)
{
    return bytes ? doc::Cell{.text = format(*bytes, Unit::Size), .number = doc::Number{*bytes / mib, "MiB", 3}}
                 : figureCell(std::nullopt, Unit::Size);
}

std::string findingOf(const JobProfile& profile)
{
    std::string text = fmt::format("{} {}, and {} at its peak.",
                                   profile.source == TrafficSource::Path ? "The job read" : "By estimate, the job read",
                                   rateText(profile.read.sustained), rateText(profile.read.peak));
    if (profile.read.bytes == 0) {
        text = "The job read nothing from the storage.";
    }
    const std::optional<JobCheckpoints>& checkpoints = profile.checkpoints;
    if (!checkpoints) {
        return text + fmt::format(" It wrote {}, and no whole checkpoint was seen.", rateText(profile.write.sustained));
    }
    const std::string size = format(checkpoints->size, Unit::Size);
    const std::string writers = plural(checkpoints->writers, "node");
    if (checkpoints->series.regular) {
        return text + fmt::format(" Every {}, {} wrote a checkpoint of {}.", lengthText(*checkpoints->series.interval),
                                  writers, size);
    }
    const std::size_t count = checkpoints->series.bursts.size();
    return text + fmt::format(" {} wrote {} of {}, which may be {}. Watch for longer to be sure.", writers,
                              plural(count, "burst"), size, count == 1 ? "a checkpoint" : "checkpoints");
}

doc::Tiles tilesOf(const JobProfile& profile)
{
    doc::Tiles::Tile saved{.label = "Checkpoint", .figure = {.text = "none seen", .tone = doc::Tone::Muted}};
    if (const std::optional<JobCheckpoints>& checkpoints = profile.checkpoints) {
        const BurstSeries& series = checkpoints->series;
        saved.figure = sizeCell(checkpoints->size);
        saved.lines = {
            series.interval
                ? fmt::format("every {}{}", lengthText(*series.interval), series.regular ? "" : ", not regularly")
                : "interval unknown",
            fmt::format("from {}, within {}", plural(checkpoints->writers, "node"), lengthText(checkpoints->within)),
            fmt::format("{} seen whole", series.bursts.size())};
    }
    const WorkingSet& set = profile.workingSet;
    doc::Tiles::Tile working{.label = "Working set", .figure = sizeCell(set.isKnown ? set.most : std::nullopt)};
    if (!set.isKnown && set.least) {
        working.lines = {"at least " + format(*set.least, Unit::Size)};
    }
    doc::Tiles::Tile mix{
        .label = "Reads", .figure = figureCell(profile.readPercent(), Unit::Percent), .lines = {"of the bytes"}};
    if (const std::optional<double> percent = profile.readPercentOfRequests()) {
        mix.lines.push_back(format(*percent, Unit::Percent) + " of the requests");
    }
    return {{{.label = "Reading, sustained",
              .figure = figureCell(profile.read.sustained, Unit::BytesPerSecond),
              .lines = {"peak " + rateText(profile.read.peak)}},
             mix,
             saved,
             working}};
}

/// Each point is the highest of its steps, so that no burst is lost.
doc::Picture pictureOf(const WatchedJob& job, const char* title, std::span<const double> rates, std::string caption)
{
    const JobProfile& profile = job.profile;
    Series series{.name = job.run.candidate, .candidate = job.candidate, .simulated = job.run.simulated()};
    const std::size_t width = (rates.size() / mostPoints) + 1;
    for (std::size_t step = 0; step < rates.size(); ++step) {
        if (step % width == 0) {
            series.points.push_back({0, NAN});
        }
        series.points.back() = {static_cast<double>(step + 1) * profile.step,
                                std::fmax(series.points.back().y, rates[step])};
    }
    for (const WriteBurst& burst :
         profile.checkpoints ? profile.checkpoints->series.bursts : std::vector<WriteBurst>()) {
        series.bands.push_back(
            {static_cast<double>(burst.steps.from) * profile.step, static_cast<double>(burst.steps.to) * profile.step});
    }
    return {.title = title,
            .caption = std::move(caption),
            .figure =
                doc::OverTime{.series = {std::move(series)}, .unit = Unit::BytesPerSecond, .to = profile.seconds()},
            .half = true};
}

std::string spanText(const JobProfile& profile, StepSpan span)
{
    return fmt::format("from {} to {}", clockText(static_cast<double>(span.from) * profile.step),
                       clockText(static_cast<double>(span.to) * profile.step));
}

doc::Table figuresTable(const JobProfile& profile)
{
    doc::Table table{.title = "All nodes together",
                     .columns = {{"Figure"}, {"Reading", Kind::Figures}, {"Writing", Kind::Figures}},
                     .caption = fmt::format("A peak is the highest step of {}. The system reports only mean sizes and "
                                            "latencies, so no percentile of single requests is known.",
                                            lengthText(profile.step))};
    const auto add = [&](const char* name, auto figure, Unit unit, bool starts = false) {
        doc::Row row{{{.text = name}}, starts};
        for (const DirectedFigures* each : {&profile.read, &profile.write}) {
            const std::optional<double> value = each->*figure;
            row.cells.push_back(unit == Unit::Size ? sizeCell(value) : figureCell(value, unit));
            if (!value && each->requests == 0.0) {
                row.cells.back().text = "none";
            }
        }
        table.rows.push_back(std::move(row));
    };
    add("Sustained", &DirectedFigures::sustained, Unit::BytesPerSecond);
    add("Peak", &DirectedFigures::peak, Unit::BytesPerSecond);
    add("In all", &DirectedFigures::bytes, Unit::Size);
    add("Request size, mean", &DirectedFigures::requestSize, Unit::Size, true);
    add("In the smallest tenth of the traffic, up to", &DirectedFigures::smallRequests, Unit::Size);
    add("In the largest tenth, from", &DirectedFigures::largeRequests, Unit::Size);
    add("Latency, mean", &DirectedFigures::latency, Unit::Nanoseconds, true);
    add("In the worst step", &DirectedFigures::worstLatency, Unit::Nanoseconds);
    return table;
}

doc::Table nodesTable(const JobProfile& profile)
{
    doc::Table table{.title = "Node by node",
                     .columns = {{"Node"},
                                 {"Reading, sustained", Kind::Figures},
                                 {"Reading, peak", Kind::Figures},
                                 {"Writing, sustained", Kind::Figures},
                                 {"Writing, peak", Kind::Figures},
                                 {"Read latency", Kind::Figures}}};
    std::vector<JobNodeFigures> nodes = profile.nodes;
    if (nodes.size() > mostRows) {
        std::ranges::stable_sort(nodes, std::greater(),
                                 [](const JobNodeFigures& node) { return node.read.bytes + node.write.bytes; });
        nodes.erase(nodes.begin() + (mostRows / 2), nodes.end() - (mostRows / 2));
        table.caption =
            fmt::format("The {0} busiest and the {0} least busy of {1}. `feedgauge profile --json` has all.",
                        mostRows / 2, profile.nodes.size());
    }
    for (const JobNodeFigures& node : nodes) {
        const bool seen = node.part != JobNodeFigures::Part::Unseen;
        doc::Row row{
            {{.text = node.host, .note = node.part == JobNodeFigures::Part::Twin ? "shares its counters" : ""}}};
        for (const double rate : {node.read.sustained, node.read.peak, node.write.sustained, node.write.peak}) {
            row.cells.push_back(figureCell(seen ? std::optional(rate) : std::nullopt, Unit::BytesPerSecond));
        }
        row.cells.push_back(figureCell(node.read.latency, Unit::Nanoseconds));
        table.rows.push_back(std::move(row));
    }
    return table;
}

void addNetwork(doc::Blocks& blocks, const JobProfile& profile, const NetworkInputs& entered)
{
    const NetworkInputs inputs = networkInputsOf(profile, entered);
    blocks.emplace_back(doc::Heading{"The network that it needs"});
    std::ranges::move(networkBriefOf(inputs, "From the job as it was watched").blocks, std::back_inserter(blocks));
    std::string note = profile.gpusPerNode ? "Each GPU is taken for one rank."
                                           : "Each node is taken for one rank, as they show no GPU.";
    if (!profile.checkpoints) {
        note += " All its writing stands in for one long checkpoint.";
    }
    if (!entered.link) {
        note += inputs.link ? " The link is the one that was seen to carry the traffic."
                            : " To count adapters and uplinks, enter link under [network].";
    }
    blocks.emplace_back(doc::Text{note, Style::Note});
}

/// For a reader who may know no host. What nodes and users wrote could name one.
void hideHosts(WatchedJob& job, const Grounds& grounds)
{
    job.run.candidate = grounds.snapshot.candidates.at(job.candidate);
    job.run.streams.front().workload = "job";
    job.run.error.clear();
    job.troubles.clear();
    for (std::size_t node = 0; node < job.run.nodes.size(); ++node) {
        job.run.nodes[node].host = job.profile.nodes.at(node).host = fmt::format("watched node {}", node + 1);
    }
}

} // namespace

doc::Blocks jobBlocks(const WatchedJob& job, const NetworkInputs& entered, const doc::Blocks& stall)
{
    const JobProfile& profile = job.profile;
    const Run& run = job.run;
    doc::Blocks blocks{doc::Heading{jobTitleOf(run)},
                       doc::Text{fmt::format("Watched {}for {} from {}, with no load of ours.",
                                             run.state == RunState::Running ? "so far " : "",
                                             formatClock(run.lead().timeline.duration),
                                             replaceAll(replaceAll(run.startedAt, "T", " "), "Z", " UTC")),
                                 Style::Note}};
    const std::vector<std::string> limits = limitsOf(job);
    if (!profile.hasFigures()) {
        blocks.emplace_back(doc::Text{whyNoProfile(job), Style::Body, doc::Tone::Doubt});
        if (!limits.empty()) {
            blocks.emplace_back(doc::List{limits});
        }
        blocks.insert(blocks.end(), stall.begin(), stall.end());
        return blocks;
    }
    blocks.insert(blocks.end(),
                  {doc::Text{findingOf(profile), Style::Lead}, tilesOf(profile),
                   pictureOf(job, "Reading", profile.reading,
                             fmt::format("Sustained is the mean {}.", spanText(profile, profile.readSpan))),
                   pictureOf(job, "Writing", profile.writing,
                             fmt::format("Sustained is the mean {}.", spanText(profile, profile.jobSpan))),
                   figuresTable(profile)});
    if (profile.nodes.size() > 1) {
        blocks.emplace_back(nodesTable(profile));
    }
    doc::List notes{limits};
    notes.items.push_back("Working set: " + workingSetText(profile));
    blocks.emplace_back(std::move(notes));
    blocks.insert(blocks.end(), stall.begin(), stall.end());
    addNetwork(blocks, profile, entered);
    blocks.insert(blocks.end(),
                  {doc::Heading{"A workload that asks the same"},
                   doc::Text{"Add it to a plan as it is, and correct what you know better. A candidate that runs it "
                             "without falling behind gives the job what it got here."},
                   doc::Text{workloadFittedTo(job).toml(), Style::Code}});
    return blocks;
}

Topic jobTopic(const Grounds& grounds)
{
    Topic topic;
    for (const Run& run : grounds.audience.vendor ? std::vector<Run>() : jobsAmong(watchesBeside(grounds.snapshot))) {
        if (isProfilerRun(run) && !run.exclusion) {
            std::ranges::move(stallBlocks(grounds, run), std::back_inserter(topic.blocks));
        } else if (!run.exclusion) {
            WatchedJob job = readJob(grounds.snapshot.store, run);
            if (grounds.audience.hideHosts) {
                hideHosts(job, grounds);
            }
            std::ranges::move(jobBlocks(job, networkInputsOf(grounds.terms), stallBlocks(grounds, run, &job.profile)),
                              std::back_inserter(topic.blocks));
        }
    }
    return topic;
}

} // namespace fg
