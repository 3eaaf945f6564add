#include "core/exchange/hdr_log.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/imported.h"
#include "core/transfer/export_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// A run's streams, and where on the log's time axis they lie.
struct LoggedRun {
    std::vector<const Run*> streams;
    std::optional<std::time_t> started;
    Duration length{};
    /// Of tick 0.
    Duration origin{};
};

std::optional<std::time_t> secondsOf(const std::string& utc)
{
    std::tm parts{};
    if (strptime(utc.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr) {
        return std::nullopt;
    }
    // Beyond this century, differences no longer fit into a Duration.
    const std::time_t seconds = timegm(&parts);
    return seconds >= 0 && seconds <= UINT32_MAX ? std::optional(seconds) : std::nullopt;
}

Interval totalsOf(const StoreReader& store, const Run& run, std::optional<std::size_t> node = {})
{
    return store.merged(run.id, run.leadStream, node, 0, store.pooledEnd(run.id, run.leadStream));
}

/// Those that have a histogram, by their start. Those with no known start come last.
std::vector<LoggedRun> loggedAmong(const StoreReader& store, std::span<const Run> runs, std::vector<Run>& withoutAny)
{
    std::vector<LoggedRun> logged;
    for (const Run& run : runs) {
        const Interval totals = totalsOf(store, run);
        if (std::ranges::none_of(totals.ops, [](const auto& op) { return op.second.latency.count() > 0; })) {
            withoutAny.push_back(run);
            continue;
        }
        if (logged.empty() || logged.back().streams.front()->id != run.id) {
            logged.push_back({.started = secondsOf(run.startedAt)});
        }
        logged.back().streams.push_back(&run);
        logged.back().length = std::max(logged.back().length, totals.length);
    }
    std::ranges::stable_sort(logged, {}, [](const LoggedRun& run) { return std::pair(!run.started, run.started); });
    return logged;
}

/// Readers stop at the first row beyond the time that they want, so no run may begin before another has ended.
void placeInTurn(std::span<LoggedRun> runs, std::time_t start)
{
    Duration free{};
    for (LoggedRun& run : runs) {
        const Duration own = run.started ? std::chrono::seconds(*run.started - start) : 0s;
        run.origin = std::max(free, own + run.streams.front()->lead().timeline.warmup);
        free = run.origin + run.length;
    }
}

std::string tagOf(const Run& run)
{
    return run.streams.size() > 1 ? fmt::format("run{}-{}", run.id, run.leadStream) : fmt::format("run{}", run.id);
}

std::string describe(const Run& run)
{
    return fmt::format("{}: {}, {}{}; candidate {}, workload {}, scale {}, repeat {}, started {}", tagOf(run),
                       run.simulated() ? "simulated" : run.source, nameOf(run.state), run.exclusion ? ", excluded" : "",
                       run.candidate, run.lead().workload, run.scale, run.repeat,
                       run.startedAt.empty() ? "at an unknown time" : run.startedAt);
}

void writeHeader(std::span<const LoggedRun> runs, std::span<const Run> withoutAny, std::time_t start, bool ofNodes,
                 const WriteText& write)
{
    write(hdrLogOpening(start));
    write(hdrLogComment(fmt::format("Latencies in nanoseconds, from feedgauge, without warm-up. A tag is {}.",
                                    ofNodes ? "RUN.OPERATION.HOST" : "RUN.OPERATION")));
    for (const LoggedRun& run : runs) {
        for (const Run* stream : run.streams) {
            write(hdrLogComment(fmt::format("{}; here from {:.3f} s", describe(*stream), toSeconds(run.origin))));
        }
    }
    for (const Run& run : withoutAny) {
        write(hdrLogComment(describe(run) + "; it has no histogram"));
    }
    write(hdrLogLegend);
}

/// Of a node, a slim copy may have only the totals.
std::vector<Interval> rowsOf(const StoreReader& store, const Run& run, std::optional<std::size_t> node,
                             std::int64_t from)
{
    const std::int64_t end = store.pooledEnd(run.id, run.leadStream);
    if (node && store.grain(run.id).node == 0) {
        return from == 0 ? std::vector{totalsOf(store, run, node)} : std::vector<Interval>();
    }
    return finestRows(store, run, node, from, std::min(from + ticksAtOnce, end));
}

using TimedLines = std::vector<std::pair<Duration, std::string>>;

void addLines(const StoreReader& store, const Run& run, std::optional<std::size_t> node, std::int64_t from,
              Duration origin, TimedLines& lines)
{
    for (const Interval& row : rowsOf(store, run, node, from)) {
        const Duration start = origin + (row.tick * run.lead().timeline.interval);
        for (const auto& [operation, tally] : row.ops) {
            if (tally.latency.count() > 0) {
                const std::string tag =
                    fmt::format("{}.{}{}{}", tagOf(run), operation, node ? "." : "", node ? run.nodes[*node].host : "");
                lines.emplace_back(start, hdrLogRow(tag, start, row.length, tally.latency));
            }
        }
    }
}

void writeRun(const StoreReader& store, const LoggedRun& run, const ExportTask& task, const WriteText& write,
              const std::function<void(double)>& progress)
{
    std::int64_t end = 0;
    for (const Run* stream : run.streams) {
        end = std::max(end, store.pooledEnd(stream->id, stream->leadStream));
    }
    for (std::int64_t from = 0; from < end; from += ticksAtOnce) {
        TimedLines lines;
        for (const Run* stream : run.streams) {
            // Of an imported run, only the pool's histograms are kept.
            const bool byNode = task.options.nodes && !isImported(*stream);
            for (std::size_t node = 0; byNode && node < stream->nodes.size(); ++node) {
                addLines(store, *stream, node, from, run.origin, lines);
                if (task.stop.stop_requested()) {
                    throw Cancelled();
                }
            }
            if (!byNode) {
                addLines(store, *stream, std::nullopt, from, run.origin, lines);
            }
        }
        std::ranges::stable_sort(lines, {}, &TimedLines::value_type::first);
        for (const auto& [start, line] : lines) {
            write(line);
        }
        progress(static_cast<double>(std::min(from + ticksAtOnce, end)) / static_cast<double>(end));
    }
}

} // namespace

std::vector<std::string> writeHdrLog(const ExportTask& task)
{
    return exportText(task, [&](const StoreReader& store, std::span<const Run> runs, const WriteText& write) {
        std::vector<Run> withoutAny;
        std::vector<LoggedRun> logged = loggedAmong(store, runs, withoutAny);
        if (logged.empty()) {
            throw BadInput("cannot export as hlog: none of these runs has a histogram. Of other tools' results, only "
                           "fio's json+ output and its latency logs give one. Export as csv for the figures.");
        }
        const std::time_t start = logged.front().started.value_or(0);
        placeInTurn(logged, start);
        writeHeader(logged, withoutAny, start, task.options.nodes, write);
        for (std::size_t index = 0; index < logged.size(); ++index) {
            writeRun(store, logged[index], task, write, [&](double share) {
                task.progress((static_cast<double>(index) + share) / static_cast<double>(logged.size()));
            });
        }

        std::vector<std::string> sentences{
            fmt::format("Values are in nanoseconds. Its opening lines say what each tag, such as {}.{}, stands for.",
                        tagOf(*logged.front().streams.front()), task.options.nodes ? "OPERATION.HOST" : "OPERATION")};
        if (!withoutAny.empty()) {
            sentences.push_back(
                fmt::format("No histogram was kept of {}, which it only names.", plural(withoutAny.size(), "run")));
        }
        noteCoarseness(store, runs, task.options.nodes, sentences);
        return sentences;
    });
}

} // namespace fg
