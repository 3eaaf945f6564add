#include "tests/bench/replay.h"

#include "core/measure/random.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

#include <fstream>

namespace fg::bench {
namespace {

constexpr std::uint64_t gigabyte = 1'000'000'000;
/// Of 4 KiB, in the 100 GiB over which requests fall at random.
constexpr std::uint64_t pages = 100 * gib / (4 * kib);

/// `feedgauge plan` reads the trace, and lays it out for its nodes.
void timePlan(Scorecard& scorecard, std::string_view name, const std::function<std::string(std::uint64_t)>& lineOf)
{
    const lab::Workbench workbench({.candidates = {"/any"}, .workload = "kind = 'trace'\nfile = 'job.txt'"});
    std::ofstream file(workbench.plan().parent_path() / "job.txt");
    std::uint64_t lines = 0;
    for (std::uint64_t size = 0; size < gigabyte; ++lines) {
        const std::string line = lineOf(lines);
        file << line;
        size += line.size();
    }
    file.close();

    const Duration began = monotonicNow();
    lab::Process process({lab::binary("feedgauge"), "plan", workbench.plan()});
    double megabytes = 0;
    std::optional<int> status;
    while (!(status = process.wait(10ms))) {
        const std::string text = lab::readFile(fmt::format("/proc/{}/status", process.pid()));
        if (const std::size_t at = text.find("VmHWM:"); at != std::string::npos) {
            megabytes = std::stod(text.substr(at + 6)) * 1024 / 1e6;
        }
    }
    const double seconds = toSeconds(monotonicNow() - began);
    scorecard.add(name, fmt::format("{:.1f} s and {:.0f} MB for {} requests", seconds, megabytes, lines),
                  "under 30 s and 300 MB", status == 0 && seconds < 30 && megabytes < 300);
}

} // namespace

void largeTracesToReplay(Scorecard& scorecard)
{
    Random random(1);
    timePlan(scorecard, "DXT text", [&](std::uint64_t line) {
        const std::uint64_t rank = line / 200'000;
        const double start = static_cast<double>(line % 200'000) / 1000;
        return fmt::format("{} X_POSIX{:8}   read{:9}{:16}{:16}{:12.4f}{:12.4f}\n",
                           line == 0 ? "# DXT, file_id: 1, file_name: /a\n" : "", rank, line % 200'000,
                           random.below(pages) * 4096, 4096, start, start + 0.0005);
    });
    timePlan(scorecard, "fio iolog", [&](std::uint64_t line) {
        return fmt::format("{}{} /mnt/a/job.0.0 read {} 4096\n", line == 0 ? "fio version 3 iolog\n" : "", line * 20,
                           random.below(pages) * 4096);
    });
}

} // namespace fg::bench
