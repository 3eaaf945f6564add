#include "core/analysis/emphasis.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/appraiser.h"
#include "core/query/evidence_run.h"
#include "core/query/snapshot.h"
#include "core/query/with_imports.h"
#include "core/record/data_facts.h"
#include "core/record/imported.h"
#include "core/record/mixes.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

std::vector<Cells::Column> listColumns(std::span<const Run> runs)
{
    GpuKinds gpus;
    for (const Run& run : runs) {
        gpus.add(run);
    }
    return {{"Run", true},
            {"Candidate"},
            {"Workload"},
            {"Nodes", true},
            {"Repeat", true},
            {"State"},
            {"Origin"},
            {"Time", true},
            {"Validity", true, true},
            {"p99", true, true, Unit::Nanoseconds},
            {"Throughput", true},
            {"Stall, " + gpus.basis(), true, true, Unit::Percent},
            {"Checkpoint", true, true, Unit::Nanoseconds}};
}

std::vector<Cells::Cell> rowOf(const Run& run, std::span<const std::string> candidates)
{
    const auto place = static_cast<std::size_t>(std::ranges::find(candidates, run.candidate) - candidates.begin());
    return {cellOf(run.id),
            {.text = run.candidate, .candidate = place},
            {run.lead().workload},
            knownNodeCount(run) ? cellOf(std::ssize(run.nodes)) : Cells::Cell{"–"},
            cellOf(run.repeat),
            {.text = stateText(run), .concern = concernOf(run)},
            {originText(run) + (onRealGpus(run) ? ", real GPUs" : "")}};
}

/// "sound", "invalid (2)" with the number of caveats. It sorts by both.
Cells::Cell validityCell(const Appraisal& appraisal)
{
    // In the order of Validity. The state says why a run is incomplete.
    constexpr std::array concerns{Concern::None, Concern::Doubt, Concern::Fault, Concern::None, Concern::None};
    const auto rank = static_cast<std::size_t>(appraisal.validity);
    const std::size_t count = appraisal.caveats.size();
    Cells::Cell cell{std::string(nameOf(appraisal.validity)) + (count > 0 ? fmt::format(" ({})", count) : ""),
                     static_cast<double>((100 * rank) + count)};
    cell.concern = concerns.at(rank);
    return cell;
}

std::vector<Cells::Cell> totalsOf(const Result& result, const Appraisal& appraisal)
{
    const Interval& pooled = result.pooled;
    const Emphasis emphasis = emphasisOf(result.run);
    std::vector<Cells::Cell> cells{
        {pooled.length < 1s ? format(pooled.length) : formatClock(pooled.length), toSeconds(pooled.length)}};
    if (isImported(result.run) && pooled.length == 0ns) {
        cells.front() = {"–"};
    }
    cells.push_back(validityCell(appraisal));
    for (const std::string& name : {emphasis.latency + ".p99", emphasis.rate, std::string("gpu.stall")}) {
        const std::optional<Metric> metric = Metric::named(name);
        cells.push_back(metric ? cellOf(*metric, pooled) : Cells::Cell{});
    }
    const auto event =
        std::ranges::find_if(emphasis.events, [&](const std::string& name) { return pooled.ops.contains(name); });
    const std::optional<Metric> longest =
        event == emphasis.events.end() ? std::nullopt : Metric::named(*event + ".max");
    cells.push_back(longest ? cellOf(*longest, pooled) : Cells::Cell{"–"});
    return cells;
}

std::vector<Cells::Cell> totalsOfWatch(const Run& run)
{
    const Duration length = run.lead().timeline.duration;
    return {{formatClock(length), toSeconds(length)}, {"no load"}, {"–"}, {"–"}, {"–"}, {"–"}};
}

} // namespace

RunList readRunList(const std::filesystem::path& evaluation)
{
    const StoreReader store(evaluation);
    const std::vector<std::string> candidates = store.candidates();
    std::map<RunId, std::string> notes;
    for (const RunNote& note : store.notes()) {
        notes[note.run] += note.text + ' ';
    }
    const std::vector<Run> runs = splitMixes(store.runs());
    RunList list{.cells = {.columns = listColumns(runs)}};
    for (const Run& run : runs) {
        list.runs.push_back(
            {.key = {run.id, run.leadStream},
             .candidate = run.candidate,
             .repeat = run.repeat,
             .state = run.state,
             .counts = run.counts(),
             .conditions =
                 // An imported run has no environment to set beside another's.
             isImported(run) ? run.uuid
                             : fmt::format("{} {} {}", run.fingerprint, run.nodes.size(),
                                           run.nodes.front().fact(fact::sourceDigest)),
             .words = fmt::format("{} {} {} {} {} {} {} {}", run.startedAt, run.scale, run.lead().kind, run.fingerprint,
                                  run.error, run.exclusion.value_or(""), notes[run.id], join(run.hosts(), " "))});
        list.cells.rows.push_back(rowOf(run, candidates));
        list.cells.rows.back().resize(list.cells.columns.size());
    }
    return list;
}

RunTotals readRunTotals(const std::filesystem::path& evaluation, std::span<const RunKey> runs, Duration time)
{
    const Duration began = monotonicNow();
    const SnapshotWithImports snapshot(evaluation);
    Appraiser appraiser(snapshot);
    // Each call reads every run's facts anew, which must not take most of the time in a large evaluation.
    const Duration ready = monotonicNow();
    const Duration until = ready + (time > 0ns ? std::max(time, 2 * (ready - began)) : time);
    RunTotals totals;
    for (const RunKey key : runs) {
        const Result result = snapshot.resultOf(runAt(snapshot.store, key));
        totals[key] = isWatch(result.run) ? totalsOfWatch(result.run) : totalsOf(result, appraiser.of(result));
        if (monotonicNow() >= until) {
            break;
        }
    }
    return totals;
}

void addTotals(RunList& list, const RunTotals& totals)
{
    for (std::size_t row = 0; row < list.runs.size(); ++row) {
        if (const auto found = totals.find(list.runs[row].key); found != totals.end()) {
            std::ranges::copy_backward(found->second, list.cells.rows[row].end());
        }
    }
}

std::vector<ListedRun> counterpartsIn(const RunList& list, RunKey run)
{
    std::vector<ListedRun> found;
    const auto own = std::ranges::find(list.runs, run, &ListedRun::key);
    if (own == list.runs.end()) {
        return found;
    }
    const auto merit = [&](const ListedRun& one) { return std::tuple(one.counts, one.repeat == own->repeat, one.key); };
    for (const ListedRun& other : list.runs) {
        if (other.candidate == own->candidate || other.conditions != own->conditions) {
            continue;
        }
        const auto rival = std::ranges::find(found, other.candidate, &ListedRun::candidate);
        if (rival == found.end()) {
            found.push_back(other);
        } else if (merit(other) > merit(*rival)) {
            *rival = other;
        }
    }
    return found;
}

} // namespace fg
