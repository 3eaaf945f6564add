#include "core/exchange/fio/job_reading.h"

#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

void readHotSpot(JobReading& job, std::span<const std::string_view> zones)
{
    // The last zone is taken for the cold one, as job files list them.
    std::uint64_t requests = 0;
    std::uint64_t data = 0;
    for (const std::string_view zone : zones.first(zones.size() - 1)) {
        const std::vector<std::string_view> shares = split(zone, '/');
        requests += fioNumber(shares.empty() ? "" : shares.front()).value_or(101);
        data += fioNumber(shares.size() == 2 ? shares.back() : "").value_or(101);
    }
    if (requests == 0 || requests > 100 || data == 0 || data > 99) {
        job.options.leaveUnread("random_distribution");
        return;
    }
    job.set("pattern", "hotspot", "random_distribution");
    job.setCount("hot_request_percent", requests, "random_distribution");
    job.setCount("hot_data_percent", data, "random_distribution");
    if (zones.size() > 2) {
        job.options.leave("random_distribution", "there is one hot spot, which stands for all zones but the last");
    }
}

void readDistribution(JobReading& job)
{
    if (job.sequential) {
        for (const char* name : {"random_distribution", "random_generator", "norandommap"}) {
            job.options.passOver(name, "it does nothing in a sequential job");
        }
        return;
    }
    const std::string given = lowerCase(job.options.text("random_distribution").value_or("random"));
    const std::vector<std::string_view> parts = split(given, ':');
    const bool repeatsBlocks = job.options.isOn("norandommap");
    const bool shuffles = lowerCase(job.options.text("random_generator").value_or("")) == "lfsr";
    if (given == "random") {
        if (shuffles) {
            job.set("pattern", "shuffled", "random_generator");
        } else if (!repeatsBlocks && job.result.settings.contains("pattern")) {
            job.result.notes.emplace_back("Without norandommap, fio asks for no block twice in one pass. For that, set "
                                          "pattern = \"shuffled\".");
        }
    } else if (given.starts_with("zipf:") && parts.size() > 1 && fioDecimal(parts[1])) {
        job.set("pattern", "zipf", "random_distribution");
        job.set("zipf_skew", fmt::format("{:.3f}", *fioDecimal(parts[1])), "random_distribution");
    } else if (given.starts_with("zoned:") && parts.size() > 2 && given.find(',') == std::string::npos) {
        readHotSpot(job, std::span(parts).subspan(1));
    } else {
        job.options.leave("random_distribution", "the uneven patterns are \"zipf\" and \"hotspot\"");
    }
}

void readCache(JobReading& job)
{
    const std::string_view name = job.options.later("direct", "buffered");
    job.options.text(name == "direct" ? "buffered" : "direct");
    const std::optional<std::uint64_t> value = job.options.number(name);
    const bool preReads = job.options.isOn("pre_read");
    const bool empties = job.options.number("invalidate", 1) != 0;
    if (value && (*value != 0) == (name == "direct")) {
        job.set("cache", "direct", name);
    } else if (value && (preReads || empties)) {
        job.set("cache", preReads ? "warm" : "cold", name);
    } else if (value) {
        job.set("cache", "warm", name);
        job.options.leave("invalidate", "it leaves the cache as it was found, and a workload empties or fills it");
    } else {
        job.leaveOpen("cache");
    }
}

void readSyncs(JobReading& job)
{
    if (const std::uint64_t every = job.options.number("fsync").value_or(0); every > 0) {
        job.setCount("fsync_every", every, "fsync");
    } else if (const std::uint64_t dataOnly = job.options.number("fdatasync").value_or(0); dataOnly > 0) {
        job.setCount("fsync_every", dataOnly, "fdatasync");
        job.options.leave("fdatasync", "fsync takes its place");
    }
    if (job.options.isOn("end_fsync")) {
        job.set("fsync_at_end", "true", "end_fsync");
    }
}

void readWrites(JobReading& job)
{
    if (job.readPercent == 100) {
        for (const char* name : {"fsync", "fdatasync", "end_fsync", "fsync_on_close", "refill_buffers", "sync"}) {
            job.options.passOver(name, "it does nothing in a job that only reads");
        }
        return;
    }
    readSyncs(job);
    if (!job.options.isOn("refill_buffers") && !job.options.has("buffer_compress_percentage") &&
        !job.options.has("dedupe_percentage")) {
        job.result.notes.emplace_back("Without refill_buffers, fio writes nearly the same bytes again and again, which "
                                      "storage may reduce. A workload writes unique data.");
    }
}

void readReducibility(JobReading& job)
{
    for (const auto& [name, key] :
         {std::pair{"buffer_compress_percentage", "compression_ratio"}, {"dedupe_percentage", "dedup_ratio"}}) {
        const std::uint64_t percent = job.options.number(name).value_or(0);
        if (percent >= 100) {
            job.options.leave(name, "a workload's data never shrinks to nothing");
        } else if (percent > 0) {
            job.set(key, fmt::format("{:.3f}", 100.0 / static_cast<double>(100 - percent)), name);
        }
    }
    if (fioNumber(job.options.peek("buffer_compress_chunk")) == 512) {
        job.options.text("buffer_compress_chunk");
    }
}

void readTimes(JobReading& job)
{
    if (const std::optional<Duration> ramp = job.options.time("ramp_time")) {
        job.set("warmup", spell(*ramp), "ramp_time");
    } else {
        job.leaveOpen("warmup");
    }
    const bool timeBased = job.options.isOn("time_based");
    const Duration runtime = job.options.time("runtime").value_or(0s);
    if (runtime > 0s) {
        job.set("duration", spell(runtime), "runtime");
    }
    if (runtime == 0s || !timeBased) {
        job.leaveOpen("duration");
    }
    if (runtime > 0s && !timeBased) {
        job.result.notes.emplace_back("Without time_based, fio stops early once it has been through its files. A "
                                      "workload lasts for its duration.");
    }
}

/// Drops what a `block` workload refuses, until it is accepted, and spells the rest as a plan would.
void settle(JobReading& job)
{
    SettingTexts& settings = job.result.settings;
    while (true) {
        try {
            const SettingTexts spelt = WorkloadSettings("block", settings).texts();
            for (auto& [key, value] : settings) {
                value = spelt.at(key);
            }
            return;
        } catch (const SettingError& error) {
            std::string key = error.key();
            // The default of a key that was not given can only be at odds with many workers or with large blocks.
            key = settings.contains(key) ? key : settings.contains("workers") ? "workers" : settings.begin()->first;
            job.options.leave(job.origins[key], fmt::format("a workload cannot have {} = {} here", key, settings[key]));
            job.leaveOpen(key);
            settings.erase(key);
        }
    }
}

} // namespace

void JobReading::set(const std::string& key, std::string value, std::string_view option)
{
    result.settings[key] = std::move(value);
    origins[key] = option;
}

void JobReading::setCount(const std::string& key, std::optional<std::uint64_t> value, std::string_view option)
{
    if (value) {
        set(key, std::to_string(*value), option);
    } else {
        leaveOpen(key);
    }
}

void JobReading::leaveOpen(const std::string& key)
{
    if (std::ranges::count(result.unknown, key) == 0) {
        result.unknown.push_back(key);
    }
}

std::pair<std::string, std::string> JobReading::byDirection(std::string_view option, std::string_view byDefault)
{
    const std::string given = options.text(option).value_or("");
    const std::size_t comma = given.find(',');
    const std::string reads = given.substr(0, comma);
    const std::string writes =
        comma == std::string::npos ? reads : given.substr(comma + 1, given.find(',', comma + 1) - comma - 1);
    return {reads.empty() ? std::string(byDefault) : reads, writes.empty() ? std::string(byDefault) : writes};
}

FioJobSettings plainSettingsOf(std::span<const FioOption> options)
{
    JobReading job{.options = JobOptions(options)};
    job.options.text("kb_base");
    job.options.text("stonewall");
    for (const auto step : {readDirection, readDistribution, readCache, readEngine, readBlockSizes, readDataset,
                            readRate, readWrites, readReducibility, readTimes, settle}) {
        step(job);
    }
    if (job.options.isOn("create_only") || job.options.isOn("verify_only")) {
        job.result.obstacle = "it only prepares or checks files, which a workload does by itself";
    }
    job.result.leftOut = job.options.leftOut();
    if (!job.result.obstacle.empty()) {
        job.result.settings.clear();
        job.leaveOpen("kind");
    }
    return std::move(job.result);
}

} // namespace fg
