#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/tools.h"
#include "tests/lab/appliance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::bench {
namespace {

std::string p50Of(const Readings& readings)
{
    return "p50 " + format(median(readings, &Reading::p50), Unit::Nanoseconds);
}

Estimate addedP50(const Readings& to, const Readings& reference)
{
    return Estimate(differences(valuesOf(to, &Reading::p50), valuesOf(reference, &Reading::p50)));
}

void requireWithin50Microseconds(Scorecard& scorecard, std::string_view what, const Estimate& added)
{
    scorecard.add(what, added.asMicroseconds(), "within 50 µs", std::abs(added.median) <= 50e3);
}

} // namespace

void batchesOnTheDisk(Scorecard& scorecard)
{
    const OneCore pinned;
    const Job job;
    const lab::TempDir disk;
    const auto command = fioCommand(job, prepareFiles(job, disk.path()), "--norandommap --fixedbufs --registerfiles");
    showFio("fio, submitting one at a time", command);
    const std::array<Contender, 2> field{[&] { return runFeedgauge(job, disk.path()); },
                                         [&] { return runFio(job, command); }};
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    Scorecard::note("feedgauge", p50Of(readings[0]));
    Scorecard::note("fio", p50Of(readings[1]));
    const Estimate p50 = ratio(readings[0], readings[1], &Reading::p50);
    scorecard.add("p50 against fio's", p50.asRatio(), "the interval reaches 1, and the median 1.05",
                  p50.low <= 1 && p50.median <= 1.05);
}

void batchesOfLargeWrites(Scorecard& scorecard)
{
    constexpr Duration programmed = 110ms;
    lab::Appliance appliance;
    const Job job{.writes = true, .blockSize = mib, .depth = 64, .files = 64, .datasetSize = 64 * mib, .warmup = 300ms};
    const auto batched = fioCommand(job, prepareFiles(job, appliance.mountPoint()),
                                    "--iodepth_batch_submit=64 --iodepth_batch_complete_min=64 "
                                    "--iodepth_batch_complete_max=64");
    showFio("fio, in whole batches", batched);
    appliance.program({.writeLatency = programmed});
    // Completions soon spread out, and then batches are small anyway. Only at the start are all 64 slots free at once,
    // so this run ends before it can send more, and waits for those.
    Job firstWave = job;
    firstWave.warmup = 0s;
    firstWave.duration = 100ms;
    Job firstWithAio = firstWave;
    firstWithAio.engine = "aio";
    const std::array<Contender, 4> field{
        [&] { return runFeedgauge(job, appliance.mountPoint()); },
        [&] { return runFeedgauge(firstWithAio, appliance.mountPoint(), "fsync_at_end = true"); },
        [&] { return runFio(job, batched); },
        [&] { return runFeedgauge(firstWave, appliance.mountPoint(), "fsync_at_end = true"); }};
    const std::vector<Readings> readings = takeTurns(field, std::min(scorecard.rounds, Scorecard::leastRounds));
    const Readings truth(readings[0].size(), {.p50 = static_cast<double>(programmed.count())});
    const Estimate whole = addedP50(readings[2], truth);
    scorecard.add("what fio's batches add to 110 ms, as a control", whole.asMicroseconds(), "over 4 ms",
                  whole.median > 4e6);
    for (const auto& [what, index] : {std::pair{"what feedgauge adds", 0}, {"to its first 64 writes, with aio", 1}}) {
        // Our histogram rounds up by as much as 0.5 ms here, and the appliance takes time to receive 1 MiB.
        const Estimate added = addedP50(readings[index], truth);
        scorecard.add(what, added.asMicroseconds(), "0 to 2 ms", added.median >= 0 && added.median <= 2e6);
    }
    // This shows no batch: the kernel starts its 64 workers meanwhile.
    Scorecard::note("to its first 64 writes, with io_uring", addedP50(readings[3], truth).asMicroseconds());
}

void pacedReads(Scorecard& scorecard)
{
    lab::Appliance appliance;
    const Job job{.datasetSize = 16 * mib};
    Job alone = job;
    alone.depth = 1;
    // fio times a read from when it sends it, so it gives the service time of storage that is as idle as ours.
    const auto peer = fioCommand(alone, prepareFiles(job, appliance.mountPoint()), "--rate_iops=300");
    showFio("fio", peer);
    appliance.program({.readLatency = 1ms});
    Readings service;
    Readings lateness;
    const auto paced = [&] {
        const lab::Json run = lab::Workbench(planFor(job, appliance.mountPoint(), "rate = 300")).measure();
        for (const auto& [readings, key] : {std::pair{&service, "service_ns"}, {&lateness, "lateness_ns"}}) {
            const lab::Json& histogram = run.at("ops").at("read").at(key);
            readings->push_back({.p50 = histogram.at("p50").get<double>(), .p99 = histogram.at("p99").get<double>()});
        }
        return readingOf(job, run);
    };
    const std::array<Contender, 3> field{[&] { return runFeedgauge(alone, appliance.mountPoint()); }, paced,
                                         [&] { return runFio(alone, peer); }};
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    Scorecard::note("paced, where reads take 1 ms", p50Of(readings[1]));
    Scorecard::note("how late the agent ran",
                    p50Of(lateness) + ", p99 " + format(median(lateness, &Reading::p99), Unit::Nanoseconds));
    requireWithin50Microseconds(scorecard, "p50 against its own service time", addedP50(readings[1], service));
    requireWithin50Microseconds(scorecard, "against an unpaced run at depth 1", addedP50(readings[1], readings[0]));
    requireWithin50Microseconds(scorecard, "against fio at the same rate", addedP50(readings[1], readings[2]));
}

} // namespace fg::bench
