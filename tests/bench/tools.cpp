#include "tests/bench/tools.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/cpu_watch.h"
#include "tests/lab/fio.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::bench {
namespace {

namespace fs = std::filesystem;

const char* operationOf(const Job& job)
{
    return job.writes ? "write" : "read";
}

std::string fioEngine(const Job& job)
{
    if (job.engine == "sync") {
        return fmt::format("--ioengine=psync --numjobs={} --thread --group_reporting", job.depth);
    }
    return fmt::format("--ioengine={} --iodepth={}", job.engine == "aio" ? "libaio" : job.engine, job.depth);
}

std::string fioFiles(const Job& job, std::span<const fs::path> files)
{
    if (files.empty()) {
        return fmt::format("--size={}", job.datasetSize);
    }
    const std::string folder = "--directory=" + files[0].parent_path().string();
    // Threads get a file each, since the kernel lets blocking writes into one file one at a time.
    if (job.engine == "sync") {
        return folder + " --filename_format=$jobnum";
    }
    return fmt::format("{} --filename_format=$filenum --nrfiles={}", folder, files.size());
}

/// The same watch on either tool. `tool` starts it with the options that it is given.
Reading withCpu(const Job& job, const std::function<Reading(const lab::ProcessOptions&)>& tool)
{
    if (!job.takesCpu) {
        return tool({});
    }
    // A pause of the disk can cut the watch short.
    for (int attempt = 0; attempt < 4; ++attempt) {
        CpuWatch watch(job.writes);
        Reading reading = tool(watch.options());
        if (const std::optional<CpuPerByte> cost = watch.finish()) {
            reading.ownCpu = cost->own * static_cast<double>(job.blockSize);
            reading.machineCpu = cost->machine * static_cast<double>(job.blockSize);
            return reading;
        }
    }
    throw Error("cannot take the CPU time: too little reached a disk. Set TMPDIR to a folder on a local disk.");
}

} // namespace

lab::PlanParts planFor(const Job& job, const fs::path& candidate, std::string_view more)
{
    return {.candidates = {candidate},
            .workload = fmt::format("kind = 'block'\nread_percent = {}\npattern = '{}'\nblock_size = '{}B'\n"
                                    "queue_depth = {}\ncache = '{}'\nengine = '{}'\npin = 'none'\nfiles = {}\n"
                                    "dataset_size = '{}B'\nwarmup = '{}'\nduration = '{}'\n{}",
                                    job.writes ? 0 : 100, job.sequential ? "sequential" : "random", job.blockSize,
                                    job.depth, job.direct ? "direct" : "warm", job.engine, job.files, job.datasetSize,
                                    spell(job.warmup), spell(job.duration), more)};
}

Reading readingOf(const Job& job, const lab::Json& run)
{
    const lab::Json& tally = run.at("ops").at(operationOf(job));
    return {.iops = tally.at("iops").get<double>(),
            .p50 = tally.at("latency_ns").at("p50").get<double>(),
            .p99 = tally.at("latency_ns").at("p99").get<double>()};
}

Reading runFeedgauge(const Job& job, const fs::path& candidate, std::string_view more)
{
    lab::Workbench workbench(planFor(job, candidate, more));
    return withCpu(job, [&](const lab::ProcessOptions& options) {
        workbench.options = options;
        return readingOf(job, workbench.measure());
    });
}

std::vector<fs::path> prepareFiles(const Job& job, const fs::path& candidate)
{
    std::ignore = lab::Workbench(planFor(job, candidate)).measure();
    if (job.engine == "null") {
        return {};
    }
    std::vector<fs::path> files = lab::datasetFiles(candidate);
    if (job.writes) {
        fs::create_directory(candidate / "fio");
        for (fs::path& file : files) {
            const fs::path copy = candidate / "fio" / file.filename();
            // Written as ours were: a copy that shared or skipped blocks would make fio's writes allocate them.
            const lab::Outcome outcome =
                lab::run({"dd", "if=" + file.string(), "of=" + copy.string(), "bs=4M", "oflag=direct", "conv=fsync"});
            if (outcome.status != 0) {
                throw Error("cannot copy the dataset for fio: " + outcome.errors);
            }
            file = copy;
        }
    }
    return files;
}

std::vector<std::string> fioCommand(const Job& job, std::span<const fs::path> files, std::string_view more)
{
    const std::string line =
        fmt::format("--name=peer {} {} --rw={}{} {} --bs={}k {} --time_based --ramp_time={}ms --runtime={}ms "
                    "--lat_percentiles=1 --clat_percentiles=0 --output-format=json {}",
                    fioFiles(job, files), fioEngine(job), job.sequential ? "" : "rand", operationOf(job),
                    job.writes ? "--refill_buffers" : "--readonly", job.blockSize / kib,
                    job.direct ? "--direct=1" : "--invalidate=0", job.warmup / 1ms, job.duration / 1ms, more);
    std::vector<std::string> command{lab::fioProgram()};
    for (const std::string_view word : split(trim(line), ' ')) {
        command.emplace_back(word);
    }
    return command;
}

Reading readingOfFio(const Job& job, const lab::Outcome& outcome)
{
    const std::size_t start = outcome.output.find('{');
    if (outcome.status != 0 || start == std::string::npos) {
        throw Error("fio failed: " + outcome.errors);
    }
    const lab::Json tally = lab::Json::parse(outcome.output.substr(start)).at("jobs").at(0).at(operationOf(job));
    const lab::Json& percentiles = tally.at("lat_ns").at("percentile");
    return {.iops = tally.at("iops").get<double>(),
            .p50 = percentiles.at("50.000000").get<double>(),
            .p99 = percentiles.at("99.000000").get<double>()};
}

Reading runFio(const Job& job, const std::vector<std::string>& command)
{
    return withCpu(job,
                   [&](const lab::ProcessOptions& options) { return readingOfFio(job, lab::run(command, options)); });
}

void showFio(std::string_view what, std::vector<std::string> command)
{
    const std::string version(trim(lab::run({lab::fioProgram(), "--version"}).output));
    std::ranges::replace(command, lab::fioProgram(), "fio");
    for (std::string& word : command) {
        if (word.starts_with("--directory=")) {
            word = "--directory=DIR";
        } else if (word.find('$') != std::string::npos) {
            word = fmt::format("'{}'", word);
        }
    }
    fmt::print("  {} ({}):\n    {}\n", what, version, join(command, " "));
}

OneCore::OneCore()
{
    sched_getaffinity(0, sizeof before_, &before_);
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}

OneCore::~OneCore()
{
    sched_setaffinity(0, sizeof before_, &before_);
}

} // namespace fg::bench
