#include "core/analysis/metric.h"
#include "core/analysis/stall_words.h"
#include "core/measure/spreadsheet_cell.h"
#include "core/measure/text.h"
#include "core/query/appraiser.h"
#include "core/query/evidence_run.h"
#include "core/query/with_imports.h"
#include "core/record/bucket_facts.h"
#include "core/record/imported.h"
#include "core/transfer/export_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::string_view headings =
    "run,candidate,workload,scale,nodes,repeat,source,simulated,state,excluded,validity,"
    "fingerprint,level,host,start_s,seconds,in_totals,operation,metric,value,unit,note\n";

/// The rows of one interval, which begin alike.
class FigureRows {
public:
    FigureRows(std::string start, const Interval& interval, bool imported)
        : start_(std::move(start)), interval_(interval), imported_(imported)
    {
    }

    void addAmounts(const std::string& operation, const Tally& tally)
    {
        add(operation, "count", amount(operation, "count", tally.count), "count");
        add(operation, "bytes", amount(operation, "bytes", tally.bytes), "B");
        // Another tool's logs tell only of what succeeded.
        const bool isLog = imported_ && !isReported(interval_);
        add(operation, "errors", isLog ? std::nullopt : amount(operation, "errors", tally.errors), "count");
        add(operation, "unfinished", imported_ ? std::nullopt : amount(operation, "unfinished", tally.unfinished),
            "count");
        for (const char* statistic : {"iops", "throughput"}) {
            addMetric(operation, statistic);
        }
    }

    void addOperation(const std::string& operation)
    {
        static const Tally none;
        const auto found = interval_.ops.find(operation);
        const Tally& tally = found == interval_.ops.end() ? none : found->second;
        // Their amounts are in those of read and write, and a sum would count them twice.
        if (!repeatsOtherSeries(operation)) {
            addAmounts(operation, tally);
        }
        add(operation, "mean",
            isReported(interval_) ? reportedFigure(interval_, operation + ".mean")
                                  : std::optional<double>(tally.latency.mean()),
            "ns");
        for (const char* statistic : {"p50", "p90", "p95", "p99", "p99.5", "p99.9", "p99.99", "max"}) {
            addMetric(operation, statistic);
        }
        if (tally.service.count() > 0) {
            add(operation, "service_p50", std::optional(tally.service.percentile(50)->count()), "ns");
            add(operation, "service_p99", std::optional(tally.service.percentile(99)->count()), "ns");
            add(operation, "service_max", std::optional(tally.service.max().count()), "ns");
        }
    }

    void addMetric(const std::string& operation, std::string_view statistic, bool ofRealGpus = false)
    {
        const std::optional<Metric> metric = Metric::named(fmt::format("{}.{}", operation, statistic));
        if (!metric || !metric->meansSomething()) {
            return;
        }
        const std::optional<double> value = metric->of(interval_);
        std::vector<std::string> notes;
        if (metric->unit() == Unit::Percent) {
            notes.emplace_back(ofRealGpus ? "measured" : "emulated");
        }
        if (value && metric->hasFewSamples(interval_)) {
            notes.emplace_back("few_samples");
        }
        if (value && metric->isLowerBound(interval_)) {
            notes.emplace_back("lower_bound");
        }
        add(operation, statistic, value, symbolOf(metric->unit()), join(notes, " "));
    }

    /// They show a freeze in a tick that has no latency.
    void addFlow()
    {
        add("flow", "in_flight", std::optional(interval_.flow.inFlight), "count");
        add("flow", "oldest", std::optional(interval_.flow.oldest.count()), "ns");
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    static std::string_view symbolOf(Unit unit)
    {
        if (unit == Unit::Nanoseconds || unit == Unit::Percent) {
            return unit == Unit::Percent ? "%" : "ns";
        }
        return unit == Unit::BytesPerSecond ? "B/s" : "1/s";
    }

    /// Nothing is known of a time that was not measured.
    [[nodiscard]] std::optional<std::uint64_t> amount(std::string_view operation, std::string_view name,
                                                      std::uint64_t counted) const
    {
        if (isReported(interval_)) {
            return amountIn(interval_, operation, name);
        }
        return interval_.length > 0ns ? std::optional(counted) : std::nullopt;
    }

    template <class Number>
    void add(std::string_view operation, std::string_view statistic, std::optional<Number> value, std::string_view unit,
             std::string_view note = {})
    {
        text_ += fmt::format("{}{},{},{},{},{}\n", start_, spreadsheetCell(operation),
                             spreadsheetCell(fmt::format("{}.{}", operation, statistic)),
                             value ? fmt::format("{}", *value) : "", unit, note);
    }

    std::string start_;
    const Interval& interval_;
    bool imported_;
    std::string text_;
};

/// Every interval of a run has the same rows, so that a tick without operations shows.
class RunRows {
public:
    RunRows(const Result& result, Validity validity) : run_(result.run)
    {
        const std::optional<std::size_t> nodes = knownNodeCount(run_);
        const bool canMatch = !isImported(run_) || importOf(run_).canMatch;
        start_ = fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},", run_.id, spreadsheetCell(run_.candidate),
                             spreadsheetCell(run_.lead().workload), spreadsheetCell(run_.scale),
                             nodes ? std::to_string(*nodes) : "", run_.repeat, spreadsheetCell(run_.source),
                             run_.simulated(), nameOf(run_.state), run_.exclusion.has_value(), nameOf(validity),
                             canMatch ? spreadsheetCell(run_.fingerprint) : "");
        Interval all = result.pooled;
        all.append(result.warmup);
        for (const auto& [operation, tally] : all.ops) {
            operations_.push_back(operation);
        }
        for (const Metric& metric : Metric::allIn(all)) {
            if (metric.unit() == Unit::Percent) {
                stalls_.push_back(metric.statistic());
            }
        }
        // A run that measured nothing is listed all the same.
        if (operations_.empty() && stalls_.empty()) {
            const std::optional<Metric> governing = Metric::named(run_.lead().governingMetric);
            const bool isOfOperation = governing && governing->unit() != Unit::Percent;
            operations_.push_back(isOfOperation ? governing->operation() : "read");
        }
    }

    [[nodiscard]] std::string ofTotals(const Interval& totals, std::optional<std::size_t> node) const
    {
        return figures(node ? "node" : "run", node, totals, true).text();
    }

    [[nodiscard]] std::string ofTick(const Interval& tick, std::optional<std::size_t> node, std::int64_t end) const
    {
        FigureRows rows = figures(node ? "node_tick" : "tick", node, tick, tick.tick >= 0 && tick.tick < end);
        if (!isImported(run_)) {
            rows.addFlow();
        }
        return rows.text();
    }

private:
    [[nodiscard]] FigureRows figures(std::string_view level, std::optional<std::size_t> node, const Interval& interval,
                                     bool inTotals) const
    {
        FigureRows rows(
            fmt::format("{}{},{},{},{},{},", start_, level, node ? spreadsheetCell(run_.nodes[*node].host) : "",
                        toSeconds(run_.lead().timeline.startOf(interval.tick)),
                        interval.length > 0ns ? fmt::format("{}", toSeconds(interval.length)) : "", inTotals),
            interval, isImported(run_));
        for (const std::string& operation : operations_) {
            rows.addOperation(operation);
        }
        for (const std::string& stall : stalls_) {
            rows.addMetric("gpu", stall, onRealGpus(run_));
        }
        return rows;
    }

    const Run& run_;
    std::string start_;
    std::vector<std::string> operations_;
    std::vector<std::string> stalls_;
};

void writeTicks(const StoreReader& store, const Run& run, std::optional<std::size_t> node, const RunRows& rows,
                const WriteText& write, const std::function<void(double)>& progress)
{
    const std::int64_t end = store.pooledEnd(run.id, run.leadStream);
    const auto writeSpan = [&](std::int64_t from, std::int64_t to) {
        for (const Interval& tick : finestRows(store, run, node, from, to)) {
            write(rows.ofTick(tick, node, end));
        }
    };
    writeSpan(INT32_MIN, 0);
    for (std::int64_t from = 0; from < end; from += ticksAtOnce) {
        writeSpan(from, std::min(from + ticksAtOnce, end));
        progress(static_cast<double>(from) / static_cast<double>(end));
    }
    // A node may have gone on after another had stopped.
    writeSpan(end, INT32_MAX);
}

void writeRun(const StoreReader& store, const Result& result, Validity validity, const ExportOptions& options,
              const WriteText& write, const std::function<void(double)>& progress)
{
    const RunRows rows(result, validity);
    const std::size_t nodes = options.nodes ? result.nodes.size() : 0;
    write(rows.ofTotals(result.pooled, std::nullopt));
    for (std::size_t node = 0; node < nodes; ++node) {
        write(rows.ofTotals(result.nodes[node], node));
    }
    for (std::size_t part = 0; options.ticks && !hasOnlyTotals(result.run) && part <= nodes; ++part) {
        writeTicks(
            store, result.run, part == 0 ? std::nullopt : std::optional(part - 1), rows, write,
            [&](double share) { progress((static_cast<double>(part) + share) / static_cast<double>(nodes + 1)); });
    }
}

bool hasOnlyAsciiNames(const Run& run)
{
    const std::string names =
        fmt::format("{}{}{}{}", run.candidate, run.lead().workload, run.scale, join(run.hosts(), ""));
    return std::ranges::all_of(names, [](unsigned char byte) { return byte < 0x80; });
}

} // namespace

std::vector<std::string> writeCsv(const ExportTask& task)
{
    return exportText(task, [&](const StoreReader& store, std::span<const Run> runs, const WriteText& write) {
        const SnapshotWithImports snapshot(task.evaluation);
        Appraiser appraiser(snapshot);
        // Excel needs a byte order mark to read other letters, and simpler readers take it for part of a heading.
        write(std::ranges::all_of(runs, hasOnlyAsciiNames) ? "" : "\xEF\xBB\xBF");
        write(headings);
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const auto progress = [&](double share) {
                task.progress((static_cast<double>(index) + share) / static_cast<double>(runs.size()));
            };
            const Result result = resultOf(store, runs[index]);
            writeRun(store, result, appraiser.of(result).validity, task.options, write, progress);
            progress(1);
        }
        std::vector<std::string> sentences;
        if (task.options.ticks || task.options.nodes) {
            sentences.emplace_back("It has the same work at several levels. Keep one `level` before you add rows up.");
        }
        if (task.options.ticks) {
            noteCoarseness(store, runs, task.options.nodes, sentences);
        }
        return sentences;
    });
}

} // namespace fg
