#include "core/exchange/fio/group.h"
#include "core/exchange/fio/text_fields.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/record/utc.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

std::string nameOfGroup(const FioGroup& group)
{
    std::set<std::string> seen;
    std::vector<std::string> names;
    for (const FioJob* job : group) {
        if (seen.insert(job->name).second) {
            names.push_back(job->name);
        }
    }
    if (names.size() > 3) {
        return fmt::format("{} and {} more", names.front(), names.size() - 1);
    }
    return names.front().empty() ? "fio" : join(names, " + ");
}

bool didAnything(const FioGroup& group)
{
    return std::ranges::any_of(group,
                               [](const FioJob* job) { return !job->directions.empty() || !job->error.empty(); });
}

/// For an output from which someone has removed fio's own word that it was stopped.
std::string earlyEnd(const ForeignRun& run, const FioJob& job)
{
    constexpr auto otherEnds =
        std::to_array<std::string_view>({"steadystate", "ss", "exitall", "exit_what", "latency_target", "number_ios",
                                         "io_size", "io_limit", "fill_device", "fill_fs", "read_iolog", "verify"});
    const auto asked = run.settings.find("duration");
    if (!job.isOn("time_based") || asked == run.settings.end() || !run.seconds ||
        std::ranges::any_of(otherEnds, [&](std::string_view name) { return job.option(name).has_value(); })) {
        return {};
    }
    if (*run.seconds > (0.9 * toSeconds(parseDuration(asked->second))) - 1) {
        return {};
    }
    return fmt::format("fio ended after {} of the {} that it was to run.",
                       format(*run.seconds * 1e9, Unit::Nanoseconds), asked->second);
}

void addFailure(ForeignRun& run, const FioGroup& group, const FioOutput& output)
{
    const auto hasFailed = [](const FioJob& job) { return !job.error.empty(); };
    const auto failed = std::ranges::find_if(group, [&](const FioJob* job) { return hasFailed(*job); });
    if (failed != group.end()) {
        const FioJob& job = **failed;
        run.error = fmt::format("fio's job {}{} failed with {}.", quote(job.name),
                                job.host.empty() ? "" : " on " + job.host, job.error);
    } else if (!output.failure.empty() && std::ranges::none_of(output.jobs, hasFailed)) {
        run.error = output.failure;
    }
    run.state = run.error.empty() ? RunState::Complete : RunState::Failed;
}

/// `new_group` starts a group without waiting for the one before.
bool startsAtOnce(const FioGroup& group)
{
    const FioJob& job = *group.front();
    return job.option("new_group") && !job.isOn("stonewall") && !job.isOn("wait_for_previous") &&
           !job.option("wait_for");
}

void addOrigin(ForeignRun& run, const FioGroup& group, const FioOutput& output, bool isLast)
{
    std::optional<double> started;
    for (const FioJob* job : group) {
        started = started && job->started ? std::min(started, job->started) : std::max(started, job->started);
    }
    if (!started && isLast && output.printed && run.seconds < output.printed) {
        started = *output.printed - run.seconds.value_or(0);
    }
    run.startedAt = started ? utcText(static_cast<std::time_t>(*started)) : "";
    const FioJob& first = *group.front();
    run.path = plainName(first.option("directory").value_or(first.option("filename").value_or("")));
    run.nodeCount = output.hosts > 0 ? std::optional(output.hosts) : std::nullopt;

    run.details.emplace_back("Output", joinedIfAny({"fio", output.version, output.form}, " ") +
                                           (output.form == "text" ? ", with figures as rounded there" : ""));
    if (!started && !output.localTime.empty()) {
        run.details.emplace_back("Printed, in local time", output.localTime);
    }
    if (output.snapshots > 1) {
        run.details.emplace_back("Snapshots", fmt::format("the last of {}", output.snapshots));
    }
}

void addAllClients(ForeignRun& run, const FioJob& all)
{
    for (const auto& [name, direction] : all.directions) {
        if (direction.iops > 0.0 && direction.bytesPerSecond) {
            run.details.emplace_back(fmt::format("{}: {}", allClientsName, name),
                                     fmt::format("{:.0f} IOPS and {}, over the longest job's time", *direction.iops,
                                                 format(*direction.bytesPerSecond, Unit::BytesPerSecond)));
        }
    }
}

void addLogNames(FioRun& made, const FioGroup& group)
{
    std::set<std::string> names;
    for (const FioJob* job : group) {
        if (!job->hasAllOptions) {
            return;
        }
        for (const char* option : {"write_lat_log", "write_hist_log", "write_bw_log", "write_iops_log"}) {
            if (const std::optional<std::string_view> given = job->option(option)) {
                const std::string_view name = given->empty() ? job->name : *given;
                names.emplace(name.substr(name.find_last_of("/\\") + 1));
            }
        }
        const std::string_view value =
            job->option("log_window_value").value_or(job->option("log_max_value").value_or("0"));
        made.logsMaxima |= value == "max" || value == "1" || value.empty();
    }
    made.logNames = std::move(names);
}

FioRun runOf(const FioGroup& group, const FioOutput& output, bool isLast)
{
    FioRun made;
    ForeignRun& run = made.run;
    made.countsMicroseconds = output.countsMicroseconds();
    run.workload = nameOfGroup(group);
    run.kind = "block";
    run.doubts = output.doubts;
    addFigures(made, group);
    addFailure(run, group, output);
    addSettings(made, group, output.hosts);
    addOrigin(run, group, output, isLast);
    addLogNames(made, group);
    if (run.state == RunState::Complete) {
        run.error = isLast && !output.interruption.empty() ? output.interruption : earlyEnd(run, *group.front());
        run.state = run.error.empty() ? RunState::Complete : RunState::Interrupted;
    }
    if (run.ops.contains("mixed")) {
        run.doubts.emplace_back(
            "fio counted reads and writes together (unified_rw_reporting), so neither is known alone.");
    }
    run.governingMetric = governingMetricOf(run);
    return made;
}

} // namespace

std::vector<FioRun> runsOf(const FioOutput& output, const SourceFile& file, std::vector<std::string>& notes)
{
    std::map<std::uint64_t, FioGroup> byNumber;
    for (const FioJob& job : output.jobs) {
        byNumber[job.group].push_back(&job);
    }
    std::vector<FioGroup> groups;
    std::map<std::string, std::size_t> namesakes;
    for (auto& [number, group] : byNumber) {
        if (didAnything(group)) {
            ++namesakes[nameOfGroup(group)];
            groups.push_back(std::move(group));
        } else {
            notes.push_back(fmt::format("{}:{}: {} is left out, as it made no requests.", printable(file.path.string()),
                                        output.line, quote(nameOfGroup(group))));
        }
    }
    // A signal stopped the last group that ran, and those that ran beside it.
    std::size_t firstOfLast = groups.empty() ? 0 : groups.size() - 1;
    while (firstOfLast > 0 && startsAtOnce(groups[firstOfLast])) {
        --firstOfLast;
    }
    std::vector<FioRun> runs;
    // 0 once it is not known.
    std::uint64_t nextNumber = groups.size() == byNumber.size() ? 1 : 0;
    for (std::size_t at = 0; at < groups.size(); ++at) {
        FioRun& made = runs.emplace_back(runOf(groups[at], output, at >= firstOfLast));
        ForeignRun& run = made.run;
        if (namesakes[run.workload] > 1) {
            run.workload += fmt::format(" (group {})", groups[at].front()->group);
        }
        if ((at > 0 && startsAtOnce(groups[at])) || (at + 1 < groups.size() && startsAtOnce(groups[at + 1]))) {
            run.doubts.emplace_back("Another group of jobs ran at the same time (new_group without stonewall).");
            run.settingsAreComplete = false;
        }
        if (output.allClients && byNumber.size() == 1) {
            addAllClients(run, *output.allClients);
        }
        if (nextNumber > 0 && made.threads && output.hosts > 0) {
            made.numbers = std::pair(nextNumber, nextNumber + (*made.threads / output.hosts));
        }
        nextNumber = made.numbers ? made.numbers->second : 0;
    }
    return runs;
}

} // namespace fg
