#include "core/exchange/fio/job_reading.h"
#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

// What a job's requests do, how many are in flight, and how fast they come.
namespace fg {
namespace {

constexpr std::uint64_t mostWorkers = 256;
constexpr std::uint64_t mostDepth = 4096;
constexpr std::uint64_t mostCopies = 16384;

struct EngineClass {
    /// Each between spaces.
    std::string_view names;
    /// Empty when we have none like it.
    std::string_view ours;
    bool blocks = false;
    std::string_view obstacle;
};

constexpr std::array engineClasses{
    EngineClass{" io_uring ", "io_uring"},
    EngineClass{" libaio aio ", "aio"},
    EngineClass{" null ", "null"},
    EngineClass{" sync psync vsync pvsync pvsync2 ", "sync", true},
    EngineClass{" mmap splice libcufile http gfapi libhdfs ", "", true},
    EngineClass{" filecreate filestat filedelete dircreate dirstat dirdelete ", "", true,
                "it works on names, as a workload of the kind \"metadata\" does"},
    EngineClass{" cpuio exec net netsplice rdma falloc ftruncate e4defrag ", "", true,
                "its engine neither reads nor writes storage"},
};

EngineClass engineClassOf(const std::string& name)
{
    const auto* found = std::ranges::find_if(engineClasses, [&](const EngineClass& each) {
        return each.names.find(" " + name + " ") != std::string_view::npos;
    });
    return found == engineClasses.end() ? EngineClass{} : *found;
}

std::optional<std::uint64_t> readShare(JobReading& job)
{
    const std::string_view name = job.options.later("rwmixread", "rwmixwrite");
    job.options.text(name == "rwmixread" ? "rwmixwrite" : "rwmixread");
    const std::optional<std::uint64_t> percent = job.options.number(name, 50);
    if (!percent || *percent > 100) {
        job.options.leaveUnread(name);
        return std::nullopt;
    }
    return name == "rwmixread" ? *percent : 100 - *percent;
}

void readDepth(JobReading& job, bool blocks)
{
    std::optional<std::uint64_t> depth = job.options.number("iodepth", 1);
    if (blocks && depth != 1) {
        job.options.passOver("iodepth", "with this engine, fio keeps only one request in flight");
        depth = 1;
    }
    const std::optional<std::uint64_t> copies = job.options.number("numjobs", 1);
    job.result.jobs = std::clamp<std::uint64_t>(copies.value_or(1), 1, mostCopies);
    std::uint64_t workers = std::min(job.result.jobs, mostWorkers);
    while (job.result.jobs % workers != 0) {
        --workers;
    }
    if (copies && *copies != job.result.jobs) {
        job.options.leave("numjobs", fmt::format("it is out of range, and {} takes its place", job.result.jobs));
    } else if (workers != job.result.jobs) {
        job.result.notes.push_back(fmt::format("The {} jobs become {}, with as many requests in flight.",
                                               job.result.jobs, plural(workers, "worker")));
    }
    job.setCount("workers", copies ? std::optional(workers) : std::nullopt, "numjobs");
    if (depth) {
        const std::uint64_t most = std::min(mostDepth, mostCopies / workers);
        depth = std::clamp<std::uint64_t>(*depth, 1, mostCopies) * (job.result.jobs / workers);
        if (*depth > most) {
            job.options.leave(blocks ? "numjobs" : "iodepth", fmt::format("a worker keeps at most {} in flight", most));
            depth = most;
        }
    }
    job.setCount("queue_depth", depth, "iodepth");
}

struct Limits {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
};

/// In the directions that the job uses.
Limits limitsOf(JobReading& job, std::string_view option)
{
    const auto [forReads, forWrites] = job.byDirection(option, "0");
    const std::optional<std::uint64_t> reads = fioNumber(forReads, job.options.kilo());
    const std::optional<std::uint64_t> writes = fioNumber(forWrites, job.options.kilo());
    if (!reads || !writes || (*reads + *writes) > beyondAnySetting / job.result.jobs) {
        job.options.leaveUnread(option);
        job.leaveOpen("rate");
        return {};
    }
    return {job.readPercent > 0 ? *reads : 0, job.readPercent < 100 ? *writes : 0};
}

} // namespace

void readDirection(JobReading& job)
{
    const std::string given = lowerCase(job.options.text("rw").value_or("read"));
    const std::string name = given.substr(0, given.find(':'));
    job.sequential = !name.starts_with("rand");
    const std::string direction = name.substr(job.sequential ? 0 : 4);
    std::optional<std::uint64_t> percent;
    if (direction == "rw" || direction == "readwrite") {
        percent = readShare(job);
    } else if (direction == "read" || direction == "write") {
        percent = direction == "read" ? 100 : 0;
        for (const char* option : {"rwmixread", "rwmixwrite"}) {
            job.options.passOver(option, "it does nothing in a job that does not both read and write");
        }
    } else {
        job.result.obstacle = direction.starts_with("trim") ? "it trims, which no workload does" : "";
        job.sequential = false;
        job.options.leaveUnread("rw");
        job.leaveOpen("pattern");
        job.leaveOpen("read_percent");
        return;
    }
    job.set("pattern", job.sequential ? "sequential" : "random", "rw");
    job.setCount("read_percent", percent, "rw");
    job.readPercent = percent.value_or(100);
    if (name != given) {
        job.options.leave("rw", "no setting stands for what follows its colon");
    }
}

void readEngine(JobReading& job)
{
    const std::string name = lowerCase(job.options.text("ioengine").value_or("psync"));
    const EngineClass engine = engineClassOf(name);
    const auto cache = job.result.settings.find("cache");
    if (!engine.obstacle.empty()) {
        job.result.obstacle = engine.obstacle;
    }
    if (name.find('$') != std::string::npos) {
        job.options.leaveUnread("ioengine");
    } else if (engine.ours.empty()) {
        job.options.leave("ioengine", "feedgauge has no such engine, so the node's best takes its place");
    } else if (engine.ours == "aio" && cache != job.result.settings.end() && cache->second != "direct") {
        job.options.leave("ioengine", "without O_DIRECT it has one request in flight, so the node's best engine takes "
                                      "its place and keeps the depth");
    } else {
        job.set("engine", std::string(engine.ours), "ioengine");
    }
    readDepth(job, engine.blocks);
    if (name == "io_uring" && job.options.isOn("hipri")) {
        job.set("poll", "device", "hipri");
    } else if (!engine.blocks && job.options.peek("iodepth_batch_complete_min") == "0") {
        job.options.text("iodepth_batch_complete_min");
        job.set("poll", "spin", "iodepth_batch_complete_min");
    }
    const std::optional<std::string> cpus = job.options.text("cpus_allowed");
    if (cpus && cpus->find_first_not_of("0123456789,-") != std::string::npos) {
        job.options.leaveUnread("cpus_allowed");
    } else if (cpus) {
        job.set("pin", *cpus, "cpus_allowed");
        if (job.options.text("cpus_allowed_policy") != "split") {
            job.result.notes.emplace_back("fio's jobs share the CPUs of cpus_allowed, and workers take one each.");
        }
    }
}

void readRate(JobReading& job)
{
    const Limits bytes = limitsOf(job, "rate");
    const Limits operations = limitsOf(job, "rate_iops");
    const bool inBytes = bytes.reads + bytes.writes > 0;
    const char* option = inBytes ? "rate" : "rate_iops";
    const Limits limits = inBytes ? bytes : operations;
    const std::uint64_t both = limits.reads + limits.writes;
    if (inBytes && operations.reads + operations.writes > 0) {
        job.options.leave("rate_iops", "a workload has one rate, which is that in bytes");
    }
    if (both == 0) {
        job.options.passOver("rate_process", "it does nothing without a rate");
        return;
    }
    if (job.readPercent > 0 && job.readPercent < 100) {
        if (limits.reads == 0 || limits.writes == 0) {
            job.options.leave(option, "a workload's rate holds for reads and writes alike");
            return;
        }
        const std::uint64_t share = std::clamp<std::uint64_t>(((200 * limits.reads) + both) / (2 * both), 1, 99);
        if (share != job.readPercent) {
            job.result.notes.push_back(
                fmt::format("fio holds reads and writes each to its {}, so {}% are reads, and not {}%.", option, share,
                            job.readPercent));
            job.setCount("read_percent", share, option);
        }
    }
    job.set("rate", fmt::format("{}{}", both * job.result.jobs, inBytes ? "B/s" : ""), option);
    const std::string process = lowerCase(job.options.text("rate_process").value_or("linear"));
    const auto sizes = job.result.settings.find("block_size");
    if (process == "poisson") {
        job.set("arrivals", "poisson", "rate_process");
    } else if (process != "linear") {
        job.options.leaveUnread("rate_process");
    }
    // Its even pacing counts bytes, and its random pacing counts requests; both convert by the smallest size.
    if (sizes != job.result.settings.end() && sizes->second.find(':') != std::string::npos &&
        inBytes == (process == "poisson")) {
        job.options.leave(option, "rate is as written, but fio reckons with the smallest block, and so misses it");
    }
}

} // namespace fg
