#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/rounds.h"
#include "tests/lab/appliance.h"
#include "tests/lab/fio.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg::bench {
namespace {

struct Load {
    const char* name;
    const char* operation;
    const char* keys;
};

constexpr std::array loads{
    Load{"random reads", "read", "queue_depth = 8"},
    Load{
        "sequential writes", "write",
        "pattern = 'sequential'\nread_percent = 0\nblock_size = '64KiB'\nqueue_depth = 4\nworkers = 2\nengine = 'aio'"},
    Load{"70% reads on threads", "read", "read_percent = 70\nqueue_depth = 8\nengine = 'sync'"},
    Load{"reads at a rate", "read", "rate = 1000\nqueue_depth = 8\nworkers = 2"},
};

Reading readingIn(const lab::Json& run, const char* operation)
{
    const lab::Json& tally = run.at("ops").at(operation);
    return {.iops = tally.at("iops").get<double>(), .p50 = tally.at("latency_ns").at("p50").get<double>()};
}

void repeat(Scorecard& scorecard, const Load& load)
{
    const lab::Appliance appliance({.readLatency = 5ms, .writeLatency = 5ms});
    Readings ours;
    Readings imported;
    std::size_t matched = 0;
    for (std::size_t round = 0; round < std::min(scorecard.rounds, Scorecard::leastRounds); ++round) {
        const lab::Workbench workbench(
            {.candidates = {appliance.mountPoint()},
             .workload = fmt::format("kind = 'block'\ndataset_size = '16MiB'\nwarmup = '200ms'\nduration = '1s'\n{}",
                                     load.keys)});
        const lab::Json run = workbench.measure();
        lab::repeatWithFio(workbench);
        const lab::Json again = workbench.runs().back();
        ours.push_back(readingIn(run, load.operation));
        imported.push_back(readingIn(again, load.operation));
        matched += again.at("source") == "imported" && again.at("fingerprint") == run.at("fingerprint") ? 1 : 0;
    }
    scorecard.add(fmt::format("{}: imported results that match their run", load.name), std::to_string(matched),
                  std::to_string(ours.size()), matched == ours.size());
    for (const auto& [name, figure, unit] :
         {std::tuple{"IOPS", &Reading::iops, Unit::PerSecond}, {"p50", &Reading::p50, Unit::Nanoseconds}}) {
        const Estimate estimate = ratio(ours, imported, figure);
        scorecard.add(fmt::format("{}, {}: {}, and fio {}", load.name, name, format(median(ours, figure), unit),
                                  format(median(imported, figure), unit)),
                      estimate.asRatio(), "within 5%", std::abs(estimate.median - 1) <= 0.05);
    }
}

} // namespace

void exportedJobs(Scorecard& scorecard)
{
    for (const Load& load : loads) {
        repeat(scorecard, load);
    }
}

} // namespace fg::bench
