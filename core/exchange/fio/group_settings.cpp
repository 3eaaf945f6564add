#include "core/exchange/fio/group.h"
#include "core/exchange/fio/text_fields.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

/// The text repeats four options. fio's defaults for all the others would be guesses.
FioJobSettings settingsOfFew(const FioJob& job)
{
    std::vector<FioOption> options = job.options;
    options.push_back({"direct", "1"}); // Without it, libaio would be taken to work one request at a time.
    FioJobSettings read = blockSettingsOf(options);
    const std::string_view rw = job.option("rw").value_or("");
    const bool isPure = rw == "read" || rw == "randread" || rw == "write" || rw == "randwrite";
    std::erase_if(read.settings, [&](const auto& entry) {
        const std::string& key = entry.first;
        return !((key == "read_percent" && isPure) || (key == "block_size" && job.option("bs")) ||
                 (key == "engine" && job.option("ioengine")) ||
                 (key == "queue_depth" && job.option("iodepth") && job.option("ioengine")));
    });
    if (!rw.empty()) {
        read.settings["pattern"] = rw.starts_with("rand") ? "random" : "sequential";
    }
    return read;
}

std::uint64_t copiesOf(const FioJob& job)
{
    return std::min<std::uint64_t>(wholeNumberAt(job.option("numjobs").value_or("1")).value_or(1), 1'000'000);
}

/// How many jobs' figures these are. With `group_reporting`, the JSON shows only the options of the first section.
std::optional<std::uint64_t> threadsOf(const FioJob& job, ForeignRun& run)
{
    if (job.threads || !job.hasAllOptions) {
        return job.threads;
    }
    const std::uint64_t asked = job.isOn("group_reporting") ? copiesOf(job) : 1;
    const double seen = job.seconds() >= 1 && !job.option("verify") ? job.threadSeconds.value_or(0) / job.seconds() : 0;
    if (seen < (static_cast<double>(asked) * 1.02) + 0.6) {
        return asked;
    }
    const std::string doubt =
        "fio reports more jobs as one than its options name, and shows only the options of the first.";
    if (std::ranges::count(run.doubts, doubt) == 0) {
        run.doubts.push_back(doubt);
    }
    return std::nullopt;
}

/// Keeps the settings that the jobs so far have in common.
void narrow(ForeignRun& run, const FioJobSettings& read)
{
    const std::size_t differing = std::erase_if(run.settings, [&](const auto& entry) {
        const auto other = read.settings.find(entry.first);
        return other == read.settings.end() || other->second != entry.second;
    });
    run.settingsAreComplete &= differing == 0 && run.settings.size() == read.settings.size() && read.unknown.empty();
    for (std::string& option : read.otherOptions()) {
        if (std::ranges::count(run.otherOptions, option) == 0) {
            run.otherOptions.push_back(std::move(option));
        }
    }
}

/// The mean size of a request, if reads and writes had about the same.
std::optional<double> measuredSize(const ForeignRun& run)
{
    std::optional<double> size;
    for (const auto& [name, operation] : run.ops) {
        if (name == "fsync") {
            continue;
        }
        if (!operation.bytes || operation.count.value_or(0) == 0) {
            return std::nullopt;
        }
        const double own = static_cast<double>(*operation.bytes) / static_cast<double>(*operation.count);
        if (size && std::abs(own - *size) > 0.02 * own) {
            return std::nullopt;
        }
        size = size.value_or(own);
    }
    return size;
}

void addRequestSize(ForeignRun& run)
{
    const std::optional<double> measured = measuredSize(run);
    run.requestBytes = measured;
    const auto setting = run.settings.find("block_size");
    if (setting == run.settings.end() || has(setting->second, ":")) {
        return;
    }
    const auto asked = static_cast<double>(parseBytes(setting->second).count);
    // The requests that are in flight when `ramp_time` ends are counted on one side only.
    std::uint64_t count = 0;
    for (const auto& [name, operation] : run.ops) {
        count = std::max(count, operation.count.value_or(0));
    }
    const double slack = 0.05 + (2 * run.depth.value_or(0) / static_cast<double>(count + 1));
    if (!measured || std::abs(*measured - asked) <= slack * asked || run.state == RunState::Failed) {
        run.requestBytes = asked;
        return;
    }
    run.doubts.push_back(fmt::format("The options ask for blocks of {}, but the requests had {} on average.",
                                     setting->second, format(*measured, Unit::Size)));
    run.settings.erase(setting);
    run.settingsAreComplete = false;
}

} // namespace

void addSettings(FioRun& made, const FioGroup& group, std::size_t hosts)
{
    ForeignRun& run = made.run;
    run.settingsAreComplete = true;
    made.threads = 0;
    run.depth = 0;
    const FioJob* previous = nullptr;
    for (const FioJob* job : group) {
        if (previous == nullptr || previous->options != job->options) {
            const FioJobSettings read = job->hasAllOptions ? blockSettingsOf(job->options) : settingsOfFew(*job);
            run.settings = previous == nullptr ? read.settings : run.settings;
            narrow(run, read);
        }
        previous = job;
        run.settingsAreComplete &= job->hasAllOptions;
        const std::optional<std::uint64_t> threads = threadsOf(*job, run);
        made.threads = made.threads && threads ? std::optional(*made.threads + *threads) : std::nullopt;
        run.depth = run.depth && threads && job->depth
                        ? std::optional(*run.depth + (*job->depth * static_cast<double>(*threads)))
                        : std::nullopt;
    }

    // Each section's options tell of its own jobs only.
    const std::uint64_t each = made.threads && hosts > 0 && *made.threads % hosts == 0 ? *made.threads / hosts : 0;
    const auto isOneSection = [&](const FioJob* job) { return job->hasAllOptions && copiesOf(*job) == each; };
    if (!std::ranges::all_of(group, isOneSection)) {
        for (const char* key : {"workers", "dataset_size", "files", "rate", "arrivals"}) {
            run.settings.erase(key);
        }
        run.settingsAreComplete = false;
        if (each > 0) {
            run.settings["workers"] = std::to_string(each);
        }
    }
    addRequestSize(run);
}

std::string governingMetricOf(const ForeignRun& run)
{
    if (run.settingsAreComplete) {
        const WorkloadSettings settings(run.kind, run.settings);
        std::string metric = settings.kind().governingMetric(settings);
        if (run.ops.contains(textBefore(metric, "."))) {
            return metric;
        }
    }
    std::string busiest = "read";
    ForeignOperation most;
    for (const auto& [name, operation] : run.ops) {
        // Reads lead an even mix, whichever way chance has tipped it.
        const double lead = busiest == "read" ? 1.1 : 1;
        if (name != "fsync" && (!most.iops || operation.iops > lead * *most.iops)) {
            busiest = name;
            most.iops = operation.iops.value_or(0);
            most.bytesPerSecond = operation.bytesPerSecond;
        }
    }
    const double size =
        run.requestBytes.value_or(most.bytesPerSecond.value_or(0) / std::max(most.iops.value_or(0), 1.0));
    return busiest + (size < 0.95 * 64 * kib ? ".iops" : ".throughput");
}

} // namespace fg
