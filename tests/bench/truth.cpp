#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/tools.h"
#include "tests/lab/appliance.h"

#include <fmt/core.h>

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
    lab::Appliance appliance;
    const Job job{.writes = true,
                  .blockSize = 256 * kib,
                  .depth = 64,
                  .files = 64,
                  .datasetSize = 64 * mib,
                  .warmup = 200ms,
                  .duration = 600ms};
    Job alone = job;
    alone.depth = 1;
    const std::vector<std::filesystem::path> files = prepareFiles(job, appliance.mountPoint());
    const auto batched = fioCommand(job, files,
                                    "--iodepth_batch_submit=64 --iodepth_batch_complete_min=64 "
                                    "--iodepth_batch_complete_max=64");
    showFio("fio, in whole batches", batched);
    appliance.program({.writeLatency = 50ms});
    const std::array<Contender, 3> field{[&] { return runFio(alone, fioCommand(alone, files)); },
                                         [&] { return runFeedgauge(job, appliance.mountPoint()); },
                                         [&] { return runFio(job, batched); }};
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    Scorecard::note("fio at depth 1, where writes take 50 ms", p50Of(readings[0]));
    const Estimate ours = addedP50(readings[1], readings[0]);
    const Estimate whole = addedP50(readings[2], readings[0]);
    // Both histograms have steps of about 0.5 ms here.
    scorecard.add("what whole batches add, which shows the fault", whole.asMicroseconds(), "over 2 ms",
                  whole.median > 2e6);
    scorecard.add("what feedgauge adds at depth 64", ours.asMicroseconds(), "within 1 ms",
                  std::abs(ours.median) <= 1e6);
}

void pacedReads(Scorecard& scorecard)
{
    lab::Appliance appliance;
    const Job job{.datasetSize = 16 * mib};
    Job alone = job;
    alone.depth = 1;
    const auto unpaced = fioCommand(alone, prepareFiles(job, appliance.mountPoint()));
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
                                         [&] { return runFio(alone, unpaced); }};
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    Scorecard::note("paced, where reads take 1 ms", p50Of(readings[1]));
    Scorecard::note("how late the agent ran",
                    p50Of(lateness) + ", p99 " + format(median(lateness, &Reading::p99), Unit::Nanoseconds));
    requireWithin50Microseconds(scorecard, "p50 against its own service time", addedP50(readings[1], service));
    requireWithin50Microseconds(scorecard, "against an unpaced run at depth 1", addedP50(readings[1], readings[0]));
    requireWithin50Microseconds(scorecard, "against unpaced fio at depth 1", addedP50(readings[1], readings[2]));
}

} // namespace fg::bench
