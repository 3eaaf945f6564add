#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

#include <thread>

namespace fg::bench {
namespace {

/// Of the relay and the agent together.
double residentMegabytes(const lab::Sshd& sshd, const char* figure = "VmRSS:")
{
    double kilobytes = 0;
    for (const pid_t pid : lab::agentsOn(sshd)) {
        const std::string status = lab::readFile(fmt::format("/proc/{}/status", pid));
        kilobytes += std::stod(status.substr(status.find(figure) + 6));
    }
    return kilobytes * 1024 / 1e6;
}

void watchMemory(Scorecard& scorecard, std::string_view name, const std::string& workload, std::int64_t bufferBytes)
{
    const lab::Sshd sshd;
    const lab::TempDir disk;
    const lab::Workbench workbench(
        {.sshd = &sshd,
         .hosts = "node1",
         .candidates = {disk.path()},
         .workload = workload + "\ndataset_size = '256MiB'\nwarmup = '0s'\nduration = '2min'",
         .run = "repeats = 1\ninterval = '100ms'"});
    const auto process = workbench.startAndMeasure(5);
    const double buffers = static_cast<double>(bufferBytes) / 1e6;
    const double early = residentMegabytes(sshd) - buffers;
    std::this_thread::sleep_for(30s);
    const double late = residentMegabytes(sshd) - buffers;
    process->signal(SIGINT);
    process->wait();
    scorecard.add(name, fmt::format("{:.1f} MB, then {:.1f} MB", early, late),
                  "under 32 MB beyond buffers; within 1 MB 300 ticks later",
                  early > 0 && late < 32 && late < early + 1);
}

/// From its start, through writing the dataset, to three seconds into the run.
double peakMegabytes(const std::string& training)
{
    const lab::Sshd sshd;
    const lab::TempDir disk;
    const lab::Workbench workbench(
        {.sshd = &sshd,
         .hosts = "node1",
         .candidates = {disk.path()},
         .workload = "kind = 'training'\ngpus = 2\nbatch_size = 1\nwarmup = '0s'\n" + training});
    const auto process = workbench.start();
    const auto isUnderWay = [&] {
        const lab::Json runs = exists(workbench.evaluation()) ? workbench.runs() : lab::Json::array();
        return !runs.empty() && runs.at(0).at("seconds").get<double>() >= 3;
    };
    process->waitFor("[1/");
    while (!process->wait(0s) && !isUnderWay()) {
        std::this_thread::sleep_for(1s);
    }
    const double peak = residentMegabytes(sshd, "VmHWM:");
    process->signal(SIGINT);
    process->wait();
    return peak;
}

} // namespace

void memoryAgainstSize(Scorecard& scorecard)
{
    const auto compare = [&](std::string_view what, const char* keys, const char* small, const char* large) {
        const double before = peakMegabytes(fmt::format(fmt::runtime(keys), small));
        const double after = peakMegabytes(fmt::format(fmt::runtime(keys), large));
        scorecard.add(what, fmt::format("{:.1f} MB, {:.1f} MB", before, after), "within 1 MB",
                      before > 0 && after > 0 && after < before + 1);
    };
    compare("10,000 files and 1,000,000", "sample_size = '4KiB'\ndataset_size = '{}KiB'", "40000", "4000000");
    compare("samples of 2 MiB and 256 MiB", "dataset_size = '1GiB'\nsample_size = '{}'", "2MiB", "256MiB");
    compare("checkpoints of 16 MiB and 2 GiB", "dataset_size = '64MiB'\ncheckpoint = {{ every = '1s', size = '{}' }}",
            "16MiB", "2GiB");
}

void agentFootprint(Scorecard& scorecard)
{
    const auto size = static_cast<double>(std::filesystem::file_size(lab::binary("feedgauge-agent"))) / 1e6;
    scorecard.add("executable", fmt::format("{:.2f} MB", size), "under 2 MB", size < 2);
    watchMemory(scorecard, "block, 16 workers at depth 32, paced mix",
                "kind = 'block'\nworkers = 16\nread_percent = 70\nrate = 5000", 4 * kib * 16 * 32);
    watchMemory(scorecard, "training, 8 GPUs with 4 readers each", "kind = 'training'\nsample_size = '256KiB'",
                256 * kib * 8 * 4);
}

void killedWorkbench(Scorecard& scorecard)
{
    const lab::Sshd sshd;
    const lab::TempDir disk;
    const lab::Workbench workbench(
        {.sshd = &sshd,
         .hosts = "node[1-4]",
         .candidates = {disk.path()},
         .workload = "kind = 'block'\nrate = 1000\ndataset_size = '16MiB'\nwarmup = '0s'\nduration = '2min'"});
    const auto process = workbench.start();
    // The run is in the file a moment before it starts, so the time below is if anything too long.
    process->waitFor("[1/");
    lab::eventually([&] { return !workbench.runs().empty(); });
    const Duration began = monotonicNow();
    std::this_thread::sleep_for(6100ms);
    process->signal(SIGKILL);
    const Duration killed = monotonicNow();
    process->wait();

    const lab::Json run = workbench.runs().at(0);
    const double lost = toSeconds(killed - began) - run["seconds"].get<double>();
    scorecard.add("the run reads", run["state"].get<std::string>(), "interrupted", run["state"] == "interrupted");
    scorecard.add("measurements lost, at 1 s intervals", fmt::format("{:.1f} s", lost), "at most 2 s", lost <= 2);
    const Duration asked = monotonicNow();
    std::ignore = workbench.command({"stop", workbench.plan(), "--store", workbench.evaluation()});
    const bool gone = lab::eventually([&] { return lab::agentsOn(sshd).empty(); }, 60s);
    const Duration took = monotonicNow() - asked;
    scorecard.add("`feedgauge stop` ends the last agent in", format(took), "at most 5 s", gone && took <= 5s);
}

} // namespace fg::bench
