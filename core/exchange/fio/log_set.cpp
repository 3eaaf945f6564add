#include "core/exchange/fio/log_set.h"

#include "core/exchange/fio/log_course.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/utc.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace fg {
namespace {

using Kind = FioLogKind;

/// What a set of logs says.
struct LogReading {
    std::vector<Interval> ticks;
    /// Over all their time, as far as the flags below say.
    Interval all;
    bool hasCounts = false;
    bool hasBytes = false;
    /// The kind of log that gave the requests, if one did.
    std::optional<Kind> kind;
    std::size_t binWidth = 1;
    double seconds = 0;
    std::optional<std::int64_t> started;
    /// From averaged logs: the mean of the windows, by operation.
    std::map<std::string, double> means;
};

std::size_t jobsIn(const FioLogSet& logs)
{
    std::set<std::tuple<std::string, std::optional<std::uint64_t>, std::string>> jobs;
    for (const FioLog* log : logs) {
        jobs.emplace(log->job ? "" : log->name, log->job, log->host);
    }
    return jobs.size();
}

/// One log of that kind for each job; empty unless all have one.
FioLogSet ofKind(const FioLogSet& logs, Kind kind, bool hasWindows)
{
    FioLogSet found;
    std::ranges::copy_if(logs, std::back_inserter(found),
                         [&](const FioLog* log) { return log->kind == kind && log->hasWindows == hasWindows; });
    return found.size() == jobsIn(logs) && found.size() == jobsIn(found) ? found : FioLogSet();
}

void begin(LogReading& read, const FioLogCourse& course)
{
    read.ticks = course.emptyTicks();
    read.seconds = course.seconds();
    read.started = course.started();
}

void describeBins(ForeignRun& run, LogReading& read, const FioLogSet& logs, const FioLogCourse& course)
{
    read.binWidth = std::ranges::max(logs, {}, &FioLog::binWidth)->binWidth;
    if (read.binWidth > 2) {
        run.doubts.push_back(fmt::format(
            "The histogram logs are coarse (log_hist_coarseness), so a percentile from them can be off by {:.0f}%.",
            100 * static_cast<double>(read.binWidth) / 128));
    }
    if (course.wasMended()) {
        run.details.emplace_back("Histogram logs", "mended: fio's servers had added earlier windows to later ones");
    }
}

/// From the best logs that hold every request.
void readRequests(LogReading& read, FioRun& made, const FioLogSet& logs)
{
    const Kind first = made.isTotalLatency ? Kind::Total : Kind::Completion;
    const Kind second = made.isTotalLatency ? Kind::Completion : Kind::Total;
    for (const Kind kind : {first, second, Kind::Histogram, Kind::Submission, Kind::Iops, Kind::Bandwidth}) {
        const FioLogSet chosen = ofKind(logs, kind, kind == Kind::Histogram);
        if (chosen.empty()) {
            continue;
        }
        const FioLogCourse course(chosen);
        const bool hasLatency = kind == first || kind == second || kind == Kind::Histogram;
        const std::uint64_t unit = made.countsMicroseconds ? 1000 : 1;
        begin(read, course);
        read.all = course.addRequests(read.ticks, hasLatency ? unit : 0, made.run.requestBytes);
        read.kind = kind;
        read.hasCounts = read.hasBytes = true;
        const char* latency = kind == Kind::Total ? "total latency (lat)" : "completion latency (clat)";
        made.run.details.emplace_back(
            "Over time",
            fmt::format("from {}, with {}",
                        plural(chosen.size(), kind == Kind::Histogram ? "histogram log" : "per-request log"),
                        hasLatency ? latency : "no latency"));
        if (kind == Kind::Histogram) {
            describeBins(made.run, read, chosen, course);
        }
        return;
    }
}

/// From logs of IOPS and of bandwidth in windows. With the size of a request, either gives the other.
void readRates(LogReading& read, ForeignRun& run, const FioLogSet& logs)
{
    const FioLogSet iops = ofKind(logs, Kind::Iops, true);
    const FioLogSet bandwidth = ofKind(logs, Kind::Bandwidth, true);
    if (iops.empty() && bandwidth.empty()) {
        return;
    }
    const FioLogCourse course(iops.empty() ? bandwidth : iops);
    const double size = std::max(run.requestBytes.value_or(1), 1.0);
    begin(read, course);
    read.hasCounts = !iops.empty() || run.requestBytes;
    read.hasBytes = !bandwidth.empty() || run.requestBytes;
    read.all = course.addRates(read.ticks, &Tally::count, iops.empty() ? kib / size : 1);
    read.all.pool(bandwidth.empty() ? course.addRates(read.ticks, &Tally::bytes, size)
                                    : FioLogCourse(bandwidth).addRates(read.ticks, &Tally::bytes, kib));
    if (read.hasCounts && read.hasBytes) {
        run.details.emplace_back("Over time", "from averaged logs of IOPS or bandwidth, with no latency");
    } else {
        read.ticks.clear();
    }
}

/// A window's average hides its slow requests, so these never become percentiles.
void readAverages(LogReading& read, FioRun& made, const FioLogSet& logs)
{
    for (const auto& [kind, label] : {std::pair(Kind::Total, "total"), std::pair(Kind::Completion, "completion"),
                                      std::pair(Kind::Submission, "submission")}) {
        const FioLogSet chosen = ofKind(logs, kind, true);
        if (chosen.empty()) {
            continue;
        }
        const FioLogCourse course(chosen);
        const double unit = made.countsMicroseconds ? 1000 : 1;
        for (auto& [name, values] : course.values()) {
            std::ranges::sort(values);
            const auto at = [&](std::size_t place) { return format(values[place] * unit, Unit::Nanoseconds); };
            made.run.details.emplace_back(
                fmt::format("{} {} latency of a job's window: {}", made.logsMaxima ? "Longest" : "Mean", label, name),
                fmt::format("{} at least, {} in the median, {} at most, in {}", at(0), at(values.size() / 2),
                            at(values.size() - 1), plural(values.size(), "window")));
            if (kind != Kind::Submission) {
                read.means[name] =
                    std::reduce(values.begin(), values.end()) * unit / static_cast<double>(values.size());
            }
        }
        if (read.seconds == 0) {
            read.seconds = course.seconds();
            read.started = course.started();
        }
        return;
    }
}

LogReading readingOf(FioRun& made, const FioLogSet& logs)
{
    LogReading read;
    readRequests(read, made, logs);
    if (!read.kind) {
        readRates(read, made.run, logs);
    }
    readAverages(read, made, logs);
    return read;
}

/// Why the logs cannot be the whole of that result's; empty if they can.
std::string misfit(const ForeignRun& run, const LogReading& read)
{
    if (run.seconds && read.seconds > (1.1 * *run.seconds) + 2) {
        return fmt::format("they last {}", format(read.seconds * 1e9, Unit::Nanoseconds));
    }
    for (const auto& [name, tally] : read.all.ops) {
        const auto found = run.ops.find(name);
        if (found == run.ops.end() && !run.ops.contains("mixed")) {
            return fmt::format("they have {} requests", name);
        }
        if (found == run.ops.end() || !read.hasCounts || !found->second.count) {
            continue;
        }
        // Logs with windows lack the last one, and rates in them are rounded.
        const bool hasAll = read.kind && read.kind != Kind::Histogram;
        const auto count = static_cast<double>(*found->second.count);
        const double covered = hasAll || !run.seconds ? 1 : std::min(read.seconds / *run.seconds, 1.0);
        const double slack = (count * (hasAll ? 0.02 : 0.25)) + run.depth.value_or(64);
        if (const auto logged = static_cast<double>(tally.count);
            logged > count + slack || logged < (count * covered) - slack) {
            return fmt::format("they have {} {} requests, and it has {}", tally.count, name, *found->second.count);
        }
    }
    return {};
}

ForeignOperation operationOf(const Tally& tally, const LogReading& read)
{
    ForeignOperation operation;
    const auto rateOf = [&](std::uint64_t amount) {
        return read.seconds > 0 ? std::optional(static_cast<double>(amount) / read.seconds) : std::nullopt;
    };
    if (read.hasCounts) {
        operation.count = tally.count;
        operation.iops = rateOf(tally.count);
    }
    if (read.hasBytes) {
        operation.bytes = tally.bytes;
        operation.bytesPerSecond = rateOf(tally.bytes);
    }
    if (const std::optional<std::uint64_t> mean = tally.latency.mean()) {
        operation.mean = static_cast<double>(*mean);
        if (read.kind != Kind::Histogram) {
            operation.max = static_cast<double>(tally.latency.max().count());
        }
        if (read.binWidth <= 2) {
            operation.latency = tally.latency;
            return operation;
        }
        for (const double percent : {50.0, 90.0, 95.0, 99.0, 99.9, 99.99}) {
            operation.percentiles[percent] = static_cast<double>(tally.latency.percentile(percent)->count());
        }
    }
    return operation;
}

} // namespace

void addLogs(FioRun& made, const FioLogSet& logs)
{
    ForeignRun& run = made.run;
    FioRun logged = made;
    LogReading read = readingOf(logged, logs);
    const std::size_t jobs = jobsIn(logs);
    if (logs.front()->job && jobs < made.threads.value_or(0)) {
        run.details.emplace_back(
            "Over time", fmt::format("not known, as there are logs of only {} of its {} jobs", jobs, *made.threads));
        return;
    }
    if (const std::string reason = misfit(run, read); !reason.empty()) {
        run.doubts.push_back(
            fmt::format("The logs that came with this result do not fit it, and are not used: {}.", reason));
        return;
    }
    made = std::move(logged);
    if (read.ticks.empty()) {
        std::erase_if(run.details, [](const auto& detail) { return detail.first == "Over time"; });
        run.details.emplace_back("Over time", "not known, as the logs do not give the requests of all jobs for a whole tick");
    }
    run.ticks = std::move(read.ticks);
    const bool isSameLatency = made.isTotalLatency ? read.kind == Kind::Total : read.kind == Kind::Completion;
    for (auto& [name, operation] : run.ops) {
        const auto found = read.all.ops.find(name);
        if (isSameLatency && found != read.all.ops.end() && operation.count && operation.latency.count() == 0) {
            operation.latency = found->second.latency;
        }
    }
}

ForeignRun runOfLogs(const FioLogSet& logs)
{
    FioRun made;
    ForeignRun& run = made.run;
    made.countsMicroseconds = std::ranges::any_of(logs, &FioLog::hasOldBins);
    LogReading read = readingOf(made, logs);
    for (const auto& [name, tally] : read.all.ops) {
        run.ops[name] = operationOf(tally, read);
    }
    if (!read.means.empty() && !read.kind) {
        for (const auto& [name, mean] : read.means) {
            run.ops[name].mean = mean;
        }
        run.doubts.emplace_back("The latency logs hold averages (log_avg_msec), which give no percentiles. The mean is "
                                "that of their windows, however many requests each had.");
    }
    if (run.ops.empty()) {
        logs.front()->file->refuse(0, "these logs give no figure of a whole run, as they are of submission only, or "
                                      "are not of the same kinds for all jobs. Give them with fio's result.");
    }
    run.workload = logs.front()->name.empty() ? "fio" : plainName(logs.front()->name);
    run.kind = "block";
    run.ticks = std::move(read.ticks);
    run.seconds = read.seconds > 0 ? std::optional(read.seconds) : std::nullopt;
    run.startedAt = read.started ? utcText(*read.started) : "";
    std::set<std::string> hosts;
    for (const FioLog* log : logs) {
        hosts.insert(log->host);
    }
    run.nodeCount = hosts.size();
    run.governingMetric = governingMetricOf(run);
    run.doubts.push_back(fmt::format(
        "Only logs were given. They do not say whether fio ended well, or whether other jobs ran{}.",
        jobsIn(logs) > 1 ? fmt::format("; their {} jobs are taken to have run together", jobsIn(logs)) : ""));
    const bool hasLatency =
        read.kind == Kind::Total || read.kind == Kind::Completion || (!read.kind && !read.means.empty());
    if (hasLatency && !made.countsMicroseconds && std::ranges::count(logs, 4, &FioLog::columns) > 0) {
        run.doubts.emplace_back("Latencies are read as nanoseconds. If fio was older than 2.99 they are microseconds: "
                                "then give its result too.");
    }
    return std::move(run);
}

} // namespace fg
