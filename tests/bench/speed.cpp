#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/bare_loop.h"
#include "tests/bench/bench.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::bench {
namespace {

/// Options for fio on top of its defaults.
struct Tuning {
    std::string name;
    std::string options;
};

const std::string registered = "--norandommap --fixedbufs --registerfiles";

std::string batchesOf(int size)
{
    return fmt::format("--iodepth_batch_submit={0} --iodepth_batch_complete_max={0}", size);
}

std::string describe(const Job& job, const Readings& readings)
{
    const double iops = median(readings, &Reading::iops);
    std::string text = job.blockSize < mib ? format(iops, Unit::PerSecond)
                                           : format(iops * static_cast<double>(job.blockSize), Unit::BytesPerSecond);
    if (job.takesCpu) {
        text += fmt::format(", CPU per operation {} ({} in the whole machine)",
                            format(median(readings, &Reading::ownCpu), Unit::Nanoseconds),
                            format(median(readings, &Reading::machineCpu), Unit::Nanoseconds));
    }
    return text;
}

/// One job on one core, for feedgauge and for fio.
class Race {
public:
    struct Result {
        Readings ours;
        /// Of the tuning against which we did worst.
        Readings fio;
        Readings other;
    };

    explicit Race(Job job) : job_(std::move(job)), files_(prepareFiles(job_, disk_.path())) {}

    [[nodiscard]] const std::filesystem::path& file() const { return files_.at(0); }
    [[nodiscard]] const std::filesystem::path& candidate() const { return disk_.path(); }

    /// Short heats find fio's two fastest settings. Then we take turns with those, and with `other`, if given.
    Result run(std::vector<Tuning> tunings, std::size_t rounds, const Contender& other = {}) const
    {
        tunings.insert(tunings.begin(), {"defaults", ""});
        const std::vector<Tuning> best = heats(tunings, rounds < Scorecard::leastRounds ? 1 : 3);
        std::vector<Contender> field{fio(job_, best[0]), [&] { return runFeedgauge(job_, candidate()); },
                                     fio(job_, best[1])};
        if (other) {
            field.insert(field.begin() + 2, other);
        }
        const std::vector<Readings> readings = takeTurns(field, rounds);
        const Readings& ours = readings[1];
        Scorecard::note("fio, " + best[0].name, describe(job_, readings.front()));
        Scorecard::note("fio, " + best[1].name, describe(job_, readings.back()));
        Scorecard::note("feedgauge", describe(job_, ours));
        const bool first =
            ratio(ours, readings.front(), &Reading::iops).median <= ratio(ours, readings.back(), &Reading::iops).median;
        showFio("The best fio", commandFor(job_, best[first ? 0 : 1]));
        return {ours, first ? readings.front() : readings.back(), other ? readings[2] : Readings()};
    }

private:
    [[nodiscard]] std::vector<std::string> commandFor(const Job& job, const Tuning& tuning) const
    {
        std::vector<std::string> command = fioCommand(job, files_, tuning.options);
        // Our buffers are huge pages. fio's own option for those needs them reserved; this gets them without.
        if (!tuning.options.empty() && job.blockSize >= mib) {
            command.insert(command.begin(), {"env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"});
        }
        return command;
    }

    [[nodiscard]] Contender fio(const Job& job, const Tuning& tuning) const
    {
        return [job, command = commandFor(job, tuning)] { return runFio(job, command); };
    }

    /// The fastest first.
    [[nodiscard]] std::vector<Tuning> heats(const std::vector<Tuning>& tunings, std::size_t rounds) const
    {
        Job heat = job_;
        heat.warmup = 50ms;
        heat.duration = 200ms;
        heat.takesCpu = false;
        std::vector<Contender> field(tunings.size());
        std::ranges::transform(tunings, field.begin(), [&](const Tuning& tuning) { return fio(heat, tuning); });
        const std::vector<Readings> readings = takeTurns(field, rounds);
        std::multimap<double, Tuning, std::greater<>> bySpeed;
        for (std::size_t index = 0; index < tunings.size(); ++index) {
            Scorecard::note("heat: fio, " + tunings[index].name, describe(heat, readings[index]));
            bySpeed.emplace(median(readings[index], &Reading::iops), tunings[index]);
        }
        return {bySpeed.begin()->second, std::next(bySpeed.begin())->second};
    }

    OneCore pinned_;
    lab::TempDir disk_;
    Job job_;
    std::vector<std::filesystem::path> files_;
};

void requireRatio(Scorecard& scorecard, std::string_view what, const Estimate& estimate, double least)
{
    scorecard.add(what, estimate.asRatio(), fmt::format("at least {}", least), estimate.median >= least);
}

void raceOnTheDisk(Scorecard& scorecard, Job job)
{
    job.takesCpu = true;
    std::vector<Tuning> tunings{{"registered", registered}, {"libaio", "--norandommap --ioengine=libaio"}};
    if (job.depth == 1) {
        tunings.push_back({"psync", "--norandommap --ioengine=psync"});
    } else {
        for (const int size : {job.depth / 4, job.depth}) {
            tunings.push_back({fmt::format("registered, batches of {}", size), registered + ' ' + batchesOf(size)});
        }
        tunings.push_back({"libaio, batches", "--norandommap --ioengine=libaio " + batchesOf(job.depth)});
    }
    const Race::Result result = Race(job).run(tunings, scorecard.rounds);
    // The disk sets the pace, so a tie is expected. The second bound keeps a wide interval from hiding a loss.
    const Estimate speed = ratio(result.ours, result.fio, &Reading::iops);
    scorecard.add("speed against the best fio", speed.asRatio(), "the interval reaches 1, and the median 0.95",
                  speed.high >= 1 && speed.median >= 0.95);
    const Estimate own = ratio(result.ours, result.fio, &Reading::ownCpu);
    scorecard.add("CPU per operation, in the tool's processes", own.asRatio(), "at most 1", own.median <= 1);
    const Estimate machine = ratio(result.ours, result.fio, &Reading::machineCpu);
    scorecard.add("CPU per operation, in the whole machine", machine.asRatio(), "the interval reaches 1",
                  machine.low <= 1);
}

} // namespace

void cachedReads(Scorecard& scorecard)
{
    const Job job{.direct = false};
    const std::string tuned = registered + ' ' + batchesOf(job.depth);
    const Race race(job);
    const Race::Result result = race.run({{"registered, batches", tuned},
                                          {"the same, no hints", tuned + " --fadvise_hint=0"},
                                          {"the same, whole batches", tuned + " --iodepth_batch_complete_min=32"},
                                          {"the same, lfsr", tuned + " --random_generator=lfsr"}},
                                         scorecard.rounds, [&] { return runBareLoop(job, race.file()); });
    Scorecard::note("a bare io_uring loop", describe(job, result.other));
    requireRatio(scorecard, "against the best fio", ratio(result.ours, result.fio, &Reading::iops), 1.25);
    requireRatio(scorecard, "against the bare loop", ratio(result.ours, result.other, &Reading::iops), 0.95);
}

void nullEngine(Scorecard& scorecard)
{
    std::vector<Tuning> tunings{{"depth 1", "--norandommap --iodepth=1"},
                                {"depth 1, lfsr", "--random_generator=lfsr --iodepth=1"}};
    for (const int depth : {8, 32, 128}) {
        tunings.push_back({fmt::format("depth {}, batches", depth),
                           fmt::format("--norandommap --iodepth={} {}", depth, batchesOf(depth))});
    }
    const Race::Result result = Race({.engine = "null"}).run(tunings, scorecard.rounds);
    requireRatio(scorecard, "against the best fio", ratio(result.ours, result.fio, &Reading::iops), 5);
}

void directReadsAtDepth1(Scorecard& scorecard)
{
    raceOnTheDisk(scorecard, {.depth = 1});
}

void directReadsAtDepth32(Scorecard& scorecard)
{
    raceOnTheDisk(scorecard, {.depth = 32});
}

void largeDirectReads(Scorecard& scorecard)
{
    raceOnTheDisk(scorecard, {.sequential = true, .blockSize = mib, .depth = 8});
}

void largeDirectWrites(Scorecard& scorecard)
{
    raceOnTheDisk(scorecard, {.writes = true, .sequential = true, .blockSize = mib, .depth = 8});
}

void uniqueData(Scorecard& scorecard)
{
    // At depth 1 either tool's one buffer stays in the CPU's cache. Deeper, memory sets the pace.
    const Job job{.writes = true, .sequential = true, .blockSize = mib, .depth = 1, .engine = "null"};
    Job deep = job;
    deep.depth = 32;
    const Race race(job);
    const Race::Result result =
        race.run({{"no scrambling", "--scramble_buffers=0"}, {"depth 32, batches", "--iodepth=32 " + batchesOf(32)}},
                 scorecard.rounds, [&] { return runFeedgauge(deep, race.candidate()); });
    Scorecard::note("feedgauge at depth 32", describe(job, result.other));
    requireRatio(scorecard, "against the best fio", ratio(result.ours, result.fio, &Reading::iops), 2);
}

void twoWorkers(Scorecard& scorecard)
{
    const Job job{.direct = false};
    const lab::TempDir disk;
    const std::filesystem::path file = prepareFiles(job, disk.path()).at(0);
    const std::array<Contender, 4> field{[&] { return runFeedgauge(job, disk.path(), "workers = 1"); },
                                         [&] { return runFeedgauge(job, disk.path(), "workers = 2"); },
                                         [&] { return runBareLoop(job, file, 2); },
                                         [&] { return runBareLoop(job, file, 1); }};
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);
    const Values ours = ratios(valuesOf(readings[1], &Reading::iops), valuesOf(readings[0], &Reading::iops));
    const Values bare = ratios(valuesOf(readings[2], &Reading::iops), valuesOf(readings[3], &Reading::iops));
    Scorecard::note("feedgauge, one worker and two", describe(job, readings[0]) + ", " + describe(job, readings[1]));
    Scorecard::note("bare loops, one and two", describe(job, readings[3]) + ", " + describe(job, readings[2]));
    Scorecard::note("two workers against one", Estimate(ours).asRatio());
    // Without a free second core nobody gains, and matching that would prove nothing.
    requireRatio(scorecard, "two bare loops against one", Estimate(bare), 1.5);
    requireRatio(scorecard, "our gain against theirs", Estimate(ratios(ours, bare)), 0.9);
}

} // namespace fg::bench
