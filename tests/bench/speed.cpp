#include "core/measure/error.h"
#include "core/measure/immovable.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

namespace fg::bench {
namespace {

/// Many short rounds, because a machine's speed wanders from second to second. Of 21 ratios, the sixth from each end
/// bound the median with 97% confidence.
constexpr std::size_t rounds = 21;
constexpr std::size_t lowRank = 5;
constexpr std::size_t highRank = rounds - 1 - lowRank;

struct Case {
    std::string_view name;
    bool direct;
    int depth;
};

/// Holds this process, and so both tools, to one CPU.
class OneCore : Immovable {
public:
    OneCore()
    {
        sched_getaffinity(0, sizeof before_, &before_);
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    ~OneCore() { sched_setaffinity(0, sizeof before_, &before_); }

private:
    cpu_set_t before_{};
};

double ourIops(const lab::TempDir& disk, const Case& which)
{
    const lab::Workbench workbench(
        {.candidates = {disk.path()},
         .workload = fmt::format("kind = 'block'\nengine = 'io_uring'\nqueue_depth = {}\ncache = '{}'\n"
                                 "dataset_size = '256MiB'\nwarmup = '0s'\nduration = '1s'",
                                 which.depth, which.direct ? "direct" : "warm")});
    return workbench.measure()["ops"]["read"]["iops"].get<double>();
}

/// On the file that our run has written, and left in the right cache state.
double fioIops(const lab::TempDir& disk, const Case& which, bool tuned)
{
    const std::string file = lab::blockFile(disk.path(), 256 * mib);
    std::vector<std::string> command{"fio",
                                     "--name=peer",
                                     "--filename=" + file,
                                     "--readonly",
                                     "--ioengine=io_uring",
                                     "--rw=randread",
                                     "--bs=4k",
                                     fmt::format("--iodepth={}", which.depth),
                                     fmt::format("--direct={:d}", which.direct),
                                     "--invalidate=0",
                                     "--norandommap",
                                     "--time_based",
                                     "--runtime=1",
                                     "--output-format=json"};
    if (tuned) {
        command.insert(command.end(),
                       {"--fixedbufs", "--registerfiles", fmt::format("--iodepth_batch_submit={}", which.depth),
                        fmt::format("--iodepth_batch_complete_max={}", which.depth)});
    }
    const lab::Outcome outcome = lab::run(command);
    if (outcome.status != 0) {
        throw Error("fio failed: " + outcome.errors);
    }
    return lab::Json::parse(outcome.output)["jobs"][0]["read"]["iops"].get<double>();
}

std::vector<double> sortedRatios(const std::vector<double>& ours, const std::vector<double>& theirs)
{
    std::vector<double> ratios(rounds);
    std::ranges::transform(ours, theirs, ratios.begin(), std::divides());
    std::ranges::sort(ratios);
    return ratios;
}

std::string median(std::vector<double> values)
{
    std::ranges::sort(values);
    return format(values[rounds / 2], Unit::PerSecond);
}

void compare(Scorecard& scorecard, const lab::TempDir& disk, const Case& which)
{
    std::vector<double> ours;
    std::array<std::vector<double>, 2> fio;
    ourIops(disk, which);
    for (std::size_t round = 0; round < rounds; ++round) {
        // We run between fio's two, which swap places, so that drift favours nobody.
        const std::size_t first = round % 2;
        fio.at(first).push_back(fioIops(disk, which, first == 1));
        ours.push_back(ourIops(disk, which));
        fio.at(1 - first).push_back(fioIops(disk, which, first == 0));
    }
    Scorecard::note(which.name,
                    fmt::format("feedgauge {}, fio {}, tuned fio {}", median(ours), median(fio[0]), median(fio[1])));
    for (const bool tuned : {false, true}) {
        const std::vector<double> ratios = sortedRatios(ours, fio.at(tuned ? 1 : 0));
        const std::string figure =
            fmt::format("{:.2f}× ({:.2f}–{:.2f})", ratios[rounds / 2], ratios[lowRank], ratios[highRank]);
        // Where the device is the limit, both tools get the same, and only a clear loss is a miss.
        const double judged = which.direct ? ratios[highRank] : ratios[rounds / 2];
        scorecard.add(tuned ? "  against tuned fio" : "  against fio", figure,
                      which.direct ? "not measurably below 1" : "at least 1", judged >= 1);
    }
}

} // namespace

void speedAgainstFio(Scorecard& scorecard)
{
    Scorecard::note("peer", std::string(trim(lab::run({"fio", "--version"}).output)));
    const lab::TempDir disk;
    const OneCore pinned;
    for (const Case& which :
         {Case{"from the page cache, depth 32", false, 32}, Case{"O_DIRECT on the disk, depth 32", true, 32},
          Case{"O_DIRECT on the disk, depth 1", true, 1}}) {
        compare(scorecard, disk, which);
    }
}

} // namespace fg::bench
