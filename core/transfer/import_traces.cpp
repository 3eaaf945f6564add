#include "core/transfer/import_traces.h"

#include "core/analysis/profiled_stall.h"
#include "core/decision/stall_topic.h"
#include "core/exchange/source_stream.h"
#include "core/exchange/torch/profiler_trace.h"
#include "core/exchange/unpacking.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/imported.h"
#include "core/record/utc.h"
#include "core/transfer/import_runs.h"
#include "core/transfer/trace_laying.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

/// Traces that no watched job joins are of different jobs if they lie so far apart.
constexpr Duration longestPause = 1h;

struct JobTraces {
    const Run* watch = nullptr;
    std::vector<const ImportPreview::Trace*> traces;
    Duration from{};
    Duration to{};

    [[nodiscard]] bool takes(const RankTrace& later, const Run* itsWatch) const
    {
        if (watch != nullptr || itsWatch != nullptr) {
            return watch == itsWatch;
        }
        return !later.hasWallClock() || later.start - to < longestPause;
    }
};

std::string clockText(Duration time)
{
    return utcText(std::chrono::floor<std::chrono::seconds>(time).count());
}

const Run* chosenWatch(const ImportPreview& preview, const ImportRequest& request, std::span<const Run> held)
{
    if (!request.run) {
        return nullptr;
    }
    if (preview.traces.empty()) {
        throw BadInput("cannot use --run: it is for traces of PyTorch's profiler, and no source is one. Leave it out.");
    }
    const auto found = std::ranges::find(held, *request.run, &Run::id);
    if (found == held.end() || !isWatch(*found) || isProfilerRun(*found)) {
        throw BadInput(fmt::format("cannot lay traces on run {}: the evaluation has no watched job of that number. "
                                   "`feedgauge profile` lists them. Without --run, the clocks decide.",
                                   *request.run));
    }
    return &*found;
}

/// The traces that the evaluation has.
class HeldTraces {
public:
    explicit HeldTraces(std::span<const Run> held)
    {
        for (const Run& run : held) {
            for (const RankTrace& trace : isProfilerRun(run) ? rankTracesOf(run) : std::vector<RankTrace>()) {
                runs_.emplace(trace.identity(), &run);
            }
        }
    }

    /// The run that makes it needless. One that stands alone may yet be laid on a job, and by choice on another.
    [[nodiscard]] const Run* holderOf(const RankTrace& trace, const std::string& candidate, const Run* watch,
                                      bool isChosen) const
    {
        for (auto [each, end] = runs_.equal_range(trace.identity()); each != end; ++each) {
            const std::string laidOn = each->second->nodes.front().fact(fact::profiledWatch);
            const bool stays = watch == nullptr || (!isChosen && !laidOn.empty());
            if ((watch != nullptr && laidOn == watch->uuid) || (stays && each->second->candidate == candidate)) {
                return each->second;
            }
        }
        return nullptr;
    }

private:
    std::multimap<std::string, const Run*> runs_;
};

Run runOf(JobTraces& job, const std::string& candidate, const std::string& workload)
{
    std::ranges::stable_sort(job.traces, {}, [](const ImportPreview::Trace* each) { return each->figures.rank; });
    Run run{.candidate = candidate, .scale = "job", .source = std::string(importedSource), .state = RunState::Complete};
    std::string identity = job.watch != nullptr ? job.watch->uuid : "";
    std::map<std::string, int> names;
    Duration length = 1ms;
    for (const ImportPreview::Trace* each : job.traces) {
        RankTrace trace = each->figures;
        identity += trace.identity();
        trace.laidAt = job.watch != nullptr ? startOnAxisOf(*job.watch, trace) : std::nullopt;
        length = std::max(length, trace.length() + (trace.hasWallClock() ? trace.start - job.from : 0ns));
        RunNode node{.host = trace.name(run.nodes.size()), .facts = factsOf(trace)};
        if (const int count = ++names[node.host]; count > 1) {
            node.host += fmt::format(" ({})", count);
        }
        if (job.watch != nullptr) {
            node.facts[fact::profiledWatch] = job.watch->uuid;
            if (job.watch->simulated()) {
                node.facts[fact::mountType] = simulatedMountType;
            }
        }
        run.startedAt = trace.hasWallClock() ? clockText(job.from) : run.startedAt;
        run.nodes.push_back(std::move(node));
    }
    run.uuid = uuidOfImport(candidate, identity);
    run.fingerprint = hashText(run.uuid);
    const std::string name = job.watch != nullptr ? job.watch->lead().workload : "PyTorch profiler";
    length = std::min<Duration>(length, 24h * 365);
    run.streams = {{.workload = workload.empty() ? name : workload,
                    .kind = std::string(watchKind),
                    .timeline = {.duration = length, .interval = std::clamp<Duration>(length / 100, 1ms, 1s)}}};
    return run;
}

std::string noteOn(const JobTraces& job, const Run& run, bool anyWatch)
{
    const std::string traces = plural(job.traces.size(), "trace");
    const std::string when = run.startedAt.empty() ? "without a time of day" : "from " + run.startedAt;
    if (job.watch == nullptr) {
        return fmt::format("{} {}: no watched job shares that time, so there is no telemetry beside.{}", traces, when,
                           anyWatch ? " If one belongs to it, import again with --run." : "");
    }
    std::string note = fmt::format("{} {}: ", traces, when);
    if (const std::optional<Band> time = tracedTime(rankTracesOf(run))) {
        note +=
            fmt::format("laid on run {}, from {:.1f} s to {:.1f} s of its time.", job.watch->id, time->from, time->to);
    } else {
        note += fmt::format("added to run {}, but not drawn on its time axis, as that began at {} and lasted {}.",
                            job.watch->id, job.watch->startedAt, formatClock(job.watch->lead().timeline.duration));
    }
    if (job.watch->candidate != run.candidate) {
        note += fmt::format(" That run watched {}, not {}.", job.watch->candidate, run.candidate);
    }
    return note;
}

} // namespace

void previewTrace(std::vector<ImportPreview::Trace>& traces, const std::filesystem::path& path,
                  const std::stop_token& stop, const std::function<void(double)>& progress)
{
    if (traces.size() == mostImportedTraces) {
        refuseSource(path, 0,
                     fmt::format("an import takes at most {} traces. Import them in parts.", mostImportedTraces));
    }
    constexpr double shareOfParsing = 0.8;
    ImportPreview::Trace trace{readProfilerTrace(path, stop, [&](double share) { progress(share * shareOfParsing); })};
    std::uint64_t kept = trace.figures.fileSize.count;
    for (const ImportPreview::Trace& other : traces) {
        if (other.figures.start == trace.figures.start && other.figures.rank == trace.figures.rank &&
            other.figures.identity() == trace.figures.identity()) {
            return;
        }
        kept += other.bytes.size();
    }
    const bool keeps = trace.figures.fileSize <= largestKeptTrace && kept <= mostKeptOfTraces.count;
    SourceReader file(path, keeps ? largestKeptTrace : largestStream);
    trace.figures.sha256 = sha256OfPieces([&] {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        const std::string_view piece = file.next();
        trace.bytes.append(keeps ? piece : "");
        progress(std::lerp(shareOfParsing, 1.0, file.shareRead()));
        return piece;
    });
    traces.push_back(std::move(trace));
}

doc::Blocks blocksOfTraces(std::span<const ImportPreview::Trace> traces)
{
    if (traces.empty()) {
        return {};
    }
    std::vector<RankTrace> figures(traces.size());
    std::ranges::transform(traces, figures.begin(), &ImportPreview::Trace::figures);
    std::ranges::stable_sort(figures, {}, [](const RankTrace& trace) { return std::pair(trace.rank, trace.start); });
    doc::Table table = ranksTable(figures, true);
    table.title = "Traces of PyTorch's profiler";
    doc::List notes{{stallFinding(figures)}};
    std::ranges::transform(caveatsOnTraces(figures), std::back_inserter(notes.items), &Caveat::message);
    if (const auto large = std::ranges::count(traces, "", &ImportPreview::Trace::bytes); large > 0) {
        notes.items.push_back(fmt::format("Too large to keep: {}. The evaluation gets the SHA-256 and the figures step "
                                          "by step, so keep the originals.",
                                          plural(large, "file")));
    }
    return {std::move(table), std::move(notes)};
}

void addTraces(ImportParcel& parcel, ImportOutcome& outcome, const ImportPreview& preview, const ImportRequest& request,
               std::span<const Run> held)
{
    const Run* chosen = chosenWatch(preview, request, held);
    if (preview.traces.empty()) {
        return;
    }
    std::vector<const ImportPreview::Trace*> byTime;
    std::ranges::transform(preview.traces, std::back_inserter(byTime), [](const auto& trace) { return &trace; });
    std::ranges::stable_sort(byTime, {}, [](const ImportPreview::Trace* each) { return each->figures.start; });
    const HeldTraces heldTraces(held);
    std::set<const Run*> holders;
    std::vector<JobTraces> jobs;
    for (const ImportPreview::Trace* each : byTime) {
        const RankTrace& trace = each->figures;
        const Run* watch = chosen != nullptr ? chosen : watchFor(trace, parcel.candidate, held);
        if (const Run* holder = heldTraces.holderOf(trace, parcel.candidate, watch, chosen != nullptr)) {
            holders.insert(holder);
            continue;
        }
        const auto same = std::ranges::find_if(jobs, [&](const JobTraces& job) { return job.takes(trace, watch); });
        JobTraces& job = same != jobs.end() ? *same : jobs.emplace_back(JobTraces{.watch = watch, .from = trace.start});
        job.traces.push_back(each);
        job.to = std::max(job.to, trace.start + trace.length());
        if (!each->bytes.empty()) {
            parcel.sources.emplace_back(
                KeptSource{.sha256 = trace.sha256, .name = trace.file, .size = each->bytes.size()}, each->bytes);
        }
    }
    outcome.alreadyThere += holders.size();
    const bool anyWatch = std::ranges::any_of(held, [](const Run& run) { return isWatch(run) && !isProfilerRun(run); });
    for (JobTraces& job : jobs) {
        parcel.runs.push_back({runOf(job, parcel.candidate, asName(request.workload))});
        outcome.notes.push_back(noteOn(job, parcel.runs.back().run, anyWatch));
    }
}

} // namespace fg
