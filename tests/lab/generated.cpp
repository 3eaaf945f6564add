#include "tests/lab/generated.h"

#include "core/measure/hash.h"
#include "core/record/utc.h"
#include "core/store/writer.h"
#include "tests/lab/generated_telemetry.h"
#include "tests/lab/made_up_latency.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::lab {
namespace {

constexpr double readsPerSecond = 20'000;
constexpr std::uint64_t readBytes = 128 * kib;
constexpr std::uint64_t writeBytes = 4 * mib;
constexpr std::uint64_t shardBytes = 6 * gib;
constexpr std::int64_t nodeTicksPerCommit = 20'000;

/// How a candidate behaves.
struct Temper {
    double medianNanoseconds;
    double tail;
    /// The share by which latency grows with each doubling of the nodes.
    double crowding;
    double tailInCheckpoints;
    std::int64_t checkpointTicks;
    double stall;
};

Temper temperOf(std::size_t candidate)
{
    constexpr std::array tempers{Temper{420e3, 3, 0.01, 1.6, 3, 0.008}, Temper{560e3, 4, 0.08, 22, 7, 0.02},
                                 Temper{950e3, 5, 0.14, 3, 5, 0.04}};
    Temper temper = tempers.at(candidate % tempers.size());
    const std::size_t round = candidate / tempers.size();
    temper.medianNanoseconds *= 1 + (0.4 * static_cast<double>(round));
    temper.stall *= 1 + (0.7 * static_cast<double>(round));
    return temper;
}

std::uint64_t nanoseconds(double seconds)
{
    return static_cast<std::uint64_t>(seconds * 1e9);
}

Tally& tallyOf(Interval& interval, const char* name, Duration latency, std::uint64_t count)
{
    Tally& tally = interval.ops[name];
    tally.latency.record(latency, count);
    tally.count += count;
    return tally;
}

WorkloadSettings settingsOf(const Shape& shape, std::size_t nodes)
{
    SettingTexts texts{{"warmup", fmt::format("{}s", shape.warmupTicks)},
                       {"duration", fmt::format("{}s", shape.ticks)},
                       {"dataset_size", "4TiB"}};
    if (shape.gpus == 0) {
        texts.insert({{"block_size", "128KiB"}, {"queue_depth", "32"}, {"rate", "20000"}});
        return {"block", texts};
    }
    texts.insert({{"gpus", std::to_string(shape.gpus)},
                  {"batch_size", std::to_string(2000 / shape.gpus)},
                  {"sample_size", "128KiB"},
                  {"samples_per_file", "1000"}});
    if (shape.checkpointEvery > 0 && shape.checkpointEvery <= shape.ticks) {
        texts.insert({{"checkpoint.size", fmt::format("{}B", nodes * shardBytes)},
                      {"checkpoint.every", fmt::format("{}s", shape.checkpointEvery)},
                      {"checkpoint.mode", "async"}});
    }
    return {"training", texts};
}

Run describe(const Shape& shape, std::size_t candidate, std::size_t nodes)
{
    const WorkloadSettings settings = settingsOf(shape, nodes);
    const std::string path = fmt::format("/mnt/array-{}", candidate + 1);
    const char* smaller = nodes == 1 ? "node" : "rack";
    Run run{.uuid = randomUuid(),
            .scale = nodes == shape.nodes && nodes > 1 ? "slice" : smaller,
            .fingerprint = settings.fingerprint()};
    run.streams.push_back({.workload = shape.gpus > 0 ? "training" : "reads",
                           .kind = std::string(settings.kind().name),
                           .settings = settings.texts(),
                           .governingMetric = settings.kind().governingMetric(settings),
                           .path = path,
                           .timeline = {shape.warmupTicks * 1s, shape.ticks * 1s, 1s}});
    for (std::size_t node = 0; node < nodes; ++node) {
        const std::string host = fmt::format("gpu{:0{}}", node + 1, shape.nodes > 99 ? 3 : 2);
        run.nodes.push_back({host,
                             fmt::format("r{}", (node / 8) + 1),
                             {{fact::hostname, host},
                              {fact::kernel, "6.8.0"},
                              {fact::machine, "x86_64"},
                              {fact::cpus, "128"},
                              {fact::memoryBytes, std::to_string(1024 * gib)},
                              {fact::path, path},
                              {fact::mountPoint, path},
                              {fact::mountType, std::string(simulatedMountType)},
                              {fact::mountSource, "generated"},
                              {fact::datasetBytes, std::to_string(settings.dataset().size().count)},
                              {fact::engine, "io_uring"},
                              {fact::cachedPercent, "0.0"},
                              {fact::clockUncertainty, "80000"},
                              {fact::ceilingIops, "900000"},
                              {fact::ceilingBytesPerSecond, "117964800000"}}});
    }
    return run;
}

/// Makes up the ticks of one run.
class Inventor {
public:
    Inventor(const Shape& shape, const Run& run, std::size_t candidate, LatencyPalette& palette)
        : shape_(shape),
          temper_(temperOf(candidate)),
          palette_(palette),
          random_(deriveSeed(deriveSeed(deriveSeed(shape.seed, candidate), run.nodes.size()), run.repeat)),
          checkpoints_(!run.lead().setting("checkpoint.size").empty()),
          load_((1 + (temper_.crowding * std::log2(run.nodes.size()))) * (1 + (0.03 * noiseFrom(random_))))
    {
        if (candidate + 1 == shape.candidates) {
            slowNode_ = shape.slowNode;
        }
        if (shape.spike && shape.spike->candidate == candidate && run.repeat == 1) {
            spike_ = shape.spike->tick;
        }
    }

    void moveTo(std::int64_t tick)
    {
        tick_ = tick;
        mood_ = (0.9 * mood_) + (0.025 * noiseFrom(random_));
        intoCheckpoint_.reset();
        if (const std::int64_t since = tick - (shape_.checkpointEvery / 2);
            checkpoints_ && since >= 0 && since % shape_.checkpointEvery < temper_.checkpointTicks) {
            intoCheckpoint_ = since % shape_.checkpointEvery;
        }
    }

    Interval intervalOf(std::size_t node)
    {
        const double slowness = load_ * (node == slowNode_ ? 3 : 1) * std::exp(mood_ + (0.03 * noiseFrom(random_)));
        const double swell = intoCheckpoint_ ? temper_.tailInCheckpoints : 1;
        const bool spikes = tick_ == spike_;
        const double stall = spikes ? 0.9 : std::min(0.6, temper_.stall * slowness * slowness * std::pow(swell, 0.7));
        const double median = temper_.medianNanoseconds * slowness * std::pow(swell, 0.2);
        const double tail = spikes ? 1.2e9 / median : temper_.tail * swell * std::exp(mood_);

        Interval interval{.tick = tick_, .length = 1s};
        Tally& reads = interval.ops["read"];
        reads.latency = palette_.draw({readsPerSecond * (1 - stall), median, tail}, random_);
        reads.latency.record(Duration(std::llround(median * tail * std::pow(random_.fraction(), -0.15) * 3)));
        reads.count = reads.latency.count();
        reads.bytes = reads.count * readBytes;
        interval.flow = {.inFlight = 8 + random_.below(16),
                         .oldest = Duration(std::llround(median * 2)),
                         .firstCompletion = (tick_ * 1s) + 40us,
                         .lastCompletion = (tick_ * 1s) + 999'950us,
                         .longestGap = Duration(std::llround(median))};
        interval.counters.emplace(flightCounter, reads.latency.sum());
        interval.counters.emplace(agentCpuCounter, (reads.count * 6000) + random_.below(1'000'000));
        if (shape_.gpus > 0) {
            addSteps(interval, stall);
        }
        if (checkpoints_) {
            addCheckpoint(interval);
        }
        return interval;
    }

private:
    void addSteps(Interval& interval, double stall)
    {
        const auto steps =
            std::max<std::uint64_t>(1, static_cast<std::uint64_t>((10 * (1 - stall)) + random_.fraction()));
        tallyOf(interval, "step", 100ms, steps - 1);
        tallyOf(interval, "step", 100ms + Duration(nanoseconds(stall)), 1);
        interval.counters.emplace(gpuStallCounter, nanoseconds(stall));
        interval.counters.emplace(gpuBusyCounter, nanoseconds(1) - nanoseconds(stall));
    }

    void addCheckpoint(Interval& interval)
    {
        interval.ops[intoCheckpoint_ ? "read_in_checkpoint" : "read_between_checkpoints"] = interval.ops["read"];
        if (tick_ + 1 == shape_.ticks) {
            interval.counters.emplace(readBackCounter, 64);
        }
        if (!intoCheckpoint_) {
            return;
        }
        const auto seconds = static_cast<double>(temper_.checkpointTicks);
        Tally& writes = interval.ops["write"];
        writes.latency =
            palette_.draw({static_cast<double>(shardBytes) / writeBytes / seconds, 9e6 * seconds, 2}, random_);
        writes.count = writes.latency.count();
        writes.bytes = writes.count * writeBytes;
        interval.counters.emplace(checkpointActiveCounter, nanoseconds(1));
        if (intoCheckpoint_ == temper_.checkpointTicks - 1) {
            tallyOf(interval, "save", Duration(nanoseconds(seconds - (0.4 * random_.fraction()))), shape_.gpus);
        }
    }

    const Shape& shape_;
    Temper temper_;
    LatencyPalette& palette_;
    Random random_;
    bool checkpoints_;
    double load_;
    std::optional<std::size_t> slowNode_;
    std::optional<std::int64_t> spike_;
    std::int64_t tick_ = 0;
    /// What all nodes feel alike, drifting slowly.
    double mood_ = 0;
    std::optional<std::int64_t> intoCheckpoint_;
};

void write(StoreWriter& writer, const Shape& shape, const Run& run, std::size_t candidate, Inventor inventor)
{
    writer.beginRun(run);
    std::optional<MadeUpTelemetry> telemetry;
    if (shape.telemetry) {
        telemetry.emplace(writer, run, candidate, shape.servers, deriveSeed(shape.seed, candidate));
    }
    std::int64_t written = 0;
    for (std::int64_t tick = -shape.warmupTicks; tick < shape.ticks; ++tick) {
        inventor.moveTo(tick);
        for (std::size_t node = 0; node < run.nodes.size(); ++node) {
            const Interval interval = inventor.intervalOf(node);
            writer.add(node, interval);
            if (telemetry) {
                telemetry->follow(node, interval);
            }
            if (++written % nodeTicksPerCommit == 0) {
                writer.flush();
            }
        }
    }
    if (telemetry) {
        telemetry->finish();
    }
    writer.endRun(RunState::Complete, "");
}

} // namespace

Shape wideShape()
{
    return {.nodes = 256, .ticks = 1200, .checkpointEvery = 120, .spike = Spike{0, 777}};
}

Shape longShape()
{
    return {.nodes = 8, .ticks = 86'400, .checkpointEvery = 1800, .spike = Spike{0, 54'321}};
}

void generateEvaluation(const std::filesystem::path& file, const Shape& shape)
{
    std::vector<std::string> names = shape.names;
    while (names.size() < shape.candidates) {
        names.push_back(fmt::format("Array {:c}", static_cast<char>('A' + names.size())));
    }
    names.resize(shape.candidates);
    std::vector<std::size_t> scales = shape.smallerScales;
    scales.push_back(shape.nodes);

    StoreWriter writer(file);
    writer.adoptPlan(shape.title, "# Generated. Nothing was measured.\n", names);
    LatencyPalette palette;
    std::time_t clock = 1'767'603'600;
    for (const std::size_t nodes : scales) {
        for (int repeat = 1; repeat <= shape.repeats; ++repeat) {
            for (std::size_t candidate = 0; candidate < names.size(); ++candidate) {
                Run run = describe(shape, candidate, nodes);
                run.candidate = names[candidate];
                run.repeat = repeat;
                run.startedAt = utcText(clock);
                clock += shape.warmupTicks + shape.ticks + 5;
                write(writer, shape, run, candidate, Inventor(shape, run, candidate, palette));
            }
        }
    }
}

} // namespace fg::lab
