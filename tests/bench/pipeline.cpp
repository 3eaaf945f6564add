#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/tools.h"

#include <fmt/core.h>

namespace fg::bench {

void eightGpusOnOneCore(Scorecard& scorecard)
{
    const OneCore pinned;
    const lab::TempDir disk;
    const lab::Json run = lab::Workbench({.candidates = {disk.path()},
                                          .workload = "preset = 'retinanet-b200'\ncache = 'warm'\n"
                                                      "dataset_size = '1GiB'\nwarmup = '2s'\nduration = '20s'"})
                              .measure();
    const double stall = run.at("gpu").at("stall_percent").get<double>();
    scorecard.add(fmt::format("stall of {} GPUs", run.at("gpu").at("count").get<int>()), fmt::format("{:.2f}%", stall),
                  "under 1%", stall < 1);
    // Without this, an agent that fell behind would pass: its own lateness is no stall.
    const double each = run.at("ops").at("read").at("bytes_per_s").get<double>() / 8e6;
    scorecard.add("what each draws", fmt::format("{:.1f} MB/s", each), "163.0 MB/s ± 2%",
                  std::abs(each / 163 - 1) <= 0.02);
    Scorecard::note("the agent's CPU for each operation",
                    format(run.at("client").at("cpu_ns_per_op").get<double>(), Unit::Nanoseconds));
}

void smallFiles(Scorecard& scorecard)
{
    const OneCore pinned;
    const lab::TempDir disk;
    // The GPU would take 10 million files a second.
    const lab::PlanParts plan{.candidates = {disk.path()},
                              .workload = "kind = 'training'\ngpus = 1\nreaders = 32\nbatch_size = 1000\n"
                                          "step_time = '100us'\nsample_size = '16KiB'\ndataset_size = '16000KiB'\n"
                                          "cache = 'warm'\npin = 'none'\nwarmup = '100ms'\nduration = '500ms'"};
    const Job job{.blockSize = 16 * kib, .direct = false};
    const Contender ours = [&] { return readingOf(job, lab::Workbench(plan).measure()); };
    ours();
    const std::vector<std::filesystem::path> files = lab::datasetFiles(disk.path());

    std::vector<std::vector<std::string>> commands;
    std::vector<Contender> field{ours};
    for (const char* tuning : {"--ioengine=psync --iodepth=1 --openfiles=1", "--iodepth=32 --openfiles=32"}) {
        Job inOrder = job;
        inOrder.sequential = true;
        commands.push_back(
            fioCommand(inOrder, files, fmt::format("--file_service_type=sequential --fadvise_hint=0 {}", tuning)));
        field.emplace_back([&job, command = commands.back()] { return runFio(job, command); });
    }
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    const auto speed = [&](std::size_t index) { return median(readings[index], &Reading::iops); };
    const std::size_t best = speed(1) >= speed(2) ? 1 : 2;
    Scorecard::note("fio, psync", format(speed(1), Unit::PerSecond));
    Scorecard::note("fio, io_uring", format(speed(2), Unit::PerSecond));
    Scorecard::note("feedgauge", format(speed(0), Unit::PerSecond));
    showFio("The best fio", commands[best - 1]);
    const Estimate against = ratio(readings[0], readings[best], &Reading::iops);
    scorecard.add("against the best fio", against.asRatio(), "at least 1.2", against.median >= 1.2);
}

} // namespace fg::bench
