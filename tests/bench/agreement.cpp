#include "core/measure/error.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/tools.h"
#include "tests/lab/appliance.h"

#include <fmt/core.h>

#include <cmath>
#include <thread>

namespace fg::bench {
namespace {

void agree(Scorecard& scorecard, const Job& job)
{
    lab::Appliance appliance;
    const auto command = fioCommand(job, prepareFiles(job, appliance.mountPoint()));
    showFio("Beside " + job.engine + ", where an operation takes 2 ms", command);
    appliance.program({.readLatency = 2ms, .writeLatency = 2ms});
    const std::array<Contender, 2> field{[&] { return runFeedgauge(job, appliance.mountPoint()); },
                                         [&] { return runFio(job, command); }};
    const std::vector<Readings> readings = takeTurns(field, std::min(scorecard.rounds, Scorecard::leastRounds));
    for (const auto& [name, figure, unit] :
         {std::tuple{"IOPS", &Reading::iops, Unit::PerSecond}, {"p50", &Reading::p50, Unit::Nanoseconds}}) {
        const Estimate estimate = ratio(readings[0], readings[1], figure);
        scorecard.add(fmt::format("{} {}: {}, and fio {}", job.engine, name, format(median(readings[0], figure), unit),
                                  format(median(readings[1], figure), unit)),
                      estimate.asRatio(), "within 3%", std::abs(estimate.median - 1) <= 0.03);
    }
}

void agreeWithEachEngine(Scorecard& scorecard, bool writes)
{
    for (const char* engine : {"io_uring", "aio", "sync"}) {
        agree(scorecard, {.writes = writes,
                          .depth = 8,
                          .engine = engine,
                          .files = 8,
                          .datasetSize = 16 * mib,
                          .warmup = 200ms,
                          .duration = 1s});
    }
}

/// Starts a tool, and freezes the appliance for 2 s in the middle of its run.
lab::Outcome throughAFreeze(lab::Appliance& appliance, const std::function<std::unique_ptr<lab::Process>()>& start)
{
    appliance.program({.readLatency = 200us});
    const std::unique_ptr<lab::Process> tool = start();
    std::this_thread::sleep_for(4s);
    appliance.program({.readLatency = 200us, .freeze = 2s});
    const std::optional<int> status = tool->wait();
    return {.status = status.value_or(1), .output = tool->output(), .errors = tool->errors()};
}

} // namespace

void agreementOnReads(Scorecard& scorecard)
{
    agreeWithEachEngine(scorecard, false);
}

void agreementOnWrites(Scorecard& scorecard)
{
    agreeWithEachEngine(scorecard, true);
}

void freezeBesideFio(Scorecard& scorecard)
{
    lab::Appliance appliance;
    Job job{.depth = 8, .datasetSize = 16 * mib};
    const std::vector<std::filesystem::path> files = prepareFiles(job, appliance.mountPoint());
    job.warmup = 0s;
    job.duration = 10s;

    const auto command = fioCommand(job, files, "--rate_iops=1000");
    showFio("fio", command);
    const Reading fio =
        readingOfFio(job, throughAFreeze(appliance, [&] { return std::make_unique<lab::Process>(command); }));
    Scorecard::note("fio's p99",
                    fmt::format("{}, at {}", format(fio.p99, Unit::Nanoseconds), format(fio.iops, Unit::PerSecond)));

    const lab::Workbench workbench(planFor(job, appliance.mountPoint(), "rate = 1000"));
    if (const lab::Outcome outcome = throughAFreeze(appliance, [&] { return workbench.start(); });
        outcome.status != 0) {
        throw Error(outcome.errors);
    }
    // Of 10,000 reads, the 100 slowest were due in the freeze's first 0.1 s.
    const double p99 = readingOf(job, workbench.runs().at(0)).p99;
    scorecard.add("feedgauge's p99", format(p99, Unit::Nanoseconds), "1.9 ± 0.05 s", std::abs(p99 - 1.9e9) <= 0.05e9);
}

} // namespace fg::bench
