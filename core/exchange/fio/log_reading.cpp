#include "core/exchange/fio/log_reading.h"

#include "core/exchange/fio/log_course.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <numeric>

namespace fg {
namespace {

using Kind = FioLogKind;

/// One log of that kind for each job; empty unless all have one.
FioLogSet ofKind(const FioLogSet& logs, Kind kind, bool hasWindows)
{
    FioLogSet found;
    std::ranges::copy_if(logs, std::back_inserter(found),
                         [&](const FioLog* log) { return log->kind == kind && log->hasWindows == hasWindows; });
    return found.size() == jobsIn(logs) && found.size() == jobsIn(found) ? found : FioLogSet();
}

void begin(FioLogReading& read, const FioLogCourse& course)
{
    read.ticks = course.emptyTicks();
    read.seconds = course.seconds();
    read.started = course.started();
}

void describeBins(ForeignRun& run, FioLogReading& read, const FioLogSet& logs, const FioLogCourse& course)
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
void readRequests(FioLogReading& read, FioRun& made, const FioLogSet& logs)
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
void readRates(FioLogReading& read, ForeignRun& run, const FioLogSet& logs)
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
void readAverages(FioLogReading& read, FioRun& made, const FioLogSet& logs)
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

} // namespace

std::size_t jobsIn(const FioLogSet& logs)
{
    std::set<std::tuple<std::string, std::optional<std::uint64_t>, std::string>> jobs;
    for (const FioLog* log : logs) {
        jobs.emplace(log->job ? "" : log->name, log->job, log->host);
    }
    return jobs.size();
}

FioLogReading readingOf(FioRun& made, const FioLogSet& logs)
{
    FioLogReading read;
    readRequests(read, made, logs);
    if (!read.kind) {
        readRates(read, made.run, logs);
    }
    readAverages(read, made, logs);
    return read;
}

} // namespace fg
