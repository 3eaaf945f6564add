#include "core/exchange/fio/log_set.h"

#include "core/exchange/fio/log_reading.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/utc.h"

#include <fmt/core.h>

namespace fg {
namespace {

using Kind = FioLogKind;

/// Why the logs cannot be the whole of that result's; empty if they can.
std::string misfit(const ForeignRun& run, const FioLogReading& read)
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

ForeignOperation operationOf(const Tally& tally, const FioLogReading& read)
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
    FioLogReading read = readingOf(logged, logs);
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
        run.details.emplace_back("Over time",
                                 "not known, as the logs do not give the requests of all jobs for a whole tick");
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
    FioLogReading read = readingOf(made, logs);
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
