#include "core/analysis/job/fit.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/kinds.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr double page = 4 * kib;
constexpr double largestRequest = 256 * mib;
constexpr double largestSize = 1024.0 * tib;
/// Where the working set is unknown. More would take hours to write on every candidate.
constexpr double largestGuess = 256 * gib;
constexpr double longestTime = 168 * 3600;

double nearestMultiple(double value, double unit, double most)
{
    return std::clamp(std::round(value / unit) * unit, unit, most);
}

/// Within 1% where it is many pages, and never less than `least`.
std::string sizeToml(double bytes, double least = 0)
{
    double unit = page;
    for (const double larger : std::initializer_list<double>{mib, gib, tib}) {
        unit = bytes >= 50 * larger ? larger : unit;
    }
    const double rounded = std::max(nearestMultiple(bytes, unit, largestSize), std::ceil(least / unit) * unit);
    return tomlString(spell(Bytes{static_cast<std::uint64_t>(rounded)}));
}

Duration roundedTime(double seconds)
{
    const double unit = std::max(std::pow(10, std::floor(std::log10(seconds)) - 2), 1e-6);
    return Duration(std::llround(std::round(seconds / unit) * unit * 1e6) * 1000);
}

std::string timeToml(double seconds)
{
    return tomlString(spell(roundedTime(std::clamp(seconds, 1e-4, longestTime))));
}

class Fitter {
public:
    Fitter(const JobProfile& profile, const std::string& name)
        : profile_(profile), nodes_(static_cast<double>(profile.nodesSeen)), fitted_{.name = name}
    {
    }

    FittedWorkload fit()
    {
        const std::optional<JobCheckpoints>& checkpoints = profile_.checkpoints;
        double otherWrites = profile_.write.bytes;
        for (const WriteBurst& burst : checkpoints ? checkpoints->series.bursts : std::vector<WriteBurst>()) {
            otherWrites -= burst.bytes;
        }
        const bool writesBesides = otherWrites > 0.1 * (profile_.read.bytes + profile_.write.bytes);
        if (!checkpoints && writesBesides) {
            fitBlock();
        } else if (checkpoints && 100 * profile_.read.bytes <= profile_.write.bytes) {
            fitCheckpoint();
        } else {
            fitTraining();
        }
        assume("cache", "\"direct\"", "the counters show only what missed the nodes' caches");
        if (checkpoints && writesBesides) {
            fitted_.assumptions.push_back(fmt::format("It leaves out {} of writes that were in no whole checkpoint.",
                                                      format(otherWrites, Unit::Size)));
        }
        return std::move(fitted_);
    }

private:
    void begin(const char* kind)
    {
        fitted_.kind = kind;
        fitted_.lines.push_back(fmt::format("# Fitted to a job that was watched on {} for {}.",
                                            plural(profile_.nodesSeen, "node"),
                                            formatClock(Duration(std::llround(profile_.seconds() * 1e9)))));
        set("name", tomlString(fitted_.name));
        set("kind", tomlString(kind));
    }

    void set(std::string_view key, const std::string& value)
    {
        fitted_.lines.push_back(fmt::format("{} = {}", key, value));
    }

    /// With no reason, it is no assumption.
    void assume(std::string_view key, const std::string& value, std::string_view why)
    {
        set(key, why.empty() ? value : fmt::format("{}  # assumed: {}", value, why));
        if (!why.empty()) {
            fitted_.assumptions.push_back(fmt::format("{}: {}.", key, why));
        }
    }

    double setRequestSize(std::string_view key, std::optional<double> seen)
    {
        // Requests are most often a power of two, which a few small ones beside them blur.
        const double power = std::exp2(std::round(std::log2(seen.value_or(mib))));
        const double size = std::abs((seen.value_or(mib) / power) - 1) < 0.1 ? power : *seen;
        const double rounded = nearestMultiple(size, page, largestRequest);
        assume(key, tomlString(spell(Bytes{static_cast<std::uint64_t>(rounded)})),
               seen ? "" : "the counters give no request sizes");
        return rounded;
    }

    double setGpus(std::string_view key, double most)
    {
        const double gpus = std::min(std::floor(profile_.gpusPerNode.value_or(1)), most);
        assume(key, fmt::format("{}", gpus), profile_.gpusPerNode ? "the job uses every GPU" : "the nodes show no GPU");
        return gpus;
    }

    void setDataset(double least)
    {
        const WorkingSet& set = profile_.workingSet;
        const double share = set.most.value_or(0) / nodes_;
        const double size = std::max(set.isKnown ? std::min(share, 64.0 * tib) : std::min(share, largestGuess), least);
        assume("dataset_size", sizeToml(size, least),
               set.isKnown ? "" : "the working set is unknown; enter a node's share of it");
    }

    /// Returns the interval.
    double setCheckpoint(std::string_view size, std::string_view every)
    {
        const JobCheckpoints& checkpoints = *profile_.checkpoints;
        const double interval =
            std::clamp(checkpoints.series.interval.value_or(profile_.seconds()), 0.1, longestTime / 4);
        set(size, sizeToml(checkpoints.size));
        std::string_view why = checkpoints.series.regular ? "" : "the bursts did not come regularly";
        why = checkpoints.series.interval ? why : "only one was seen, so this is the time watched";
        assume(every, timeToml(interval), why);
        return interval;
    }

    void setDuration(double interval)
    {
        set("duration", fmt::format("\"{}s\"", std::max(60.0, std::ceil(3 * interval))));
    }

    /// Twice what the job had in flight on a node, so that a slower candidate is not held back by the client.
    [[nodiscard]] static double depthFor(double requestsPerSecond, std::optional<double> latency)
    {
        return std::ceil(2 * requestsPerSecond * latency.value_or(0) / 1e9);
    }

    void fitTraining()
    {
        const std::optional<JobCheckpoints>& checkpoints = profile_.checkpoints;
        const double all =
            checkpoints && checkpoints->readingBetween ? *checkpoints->readingBetween : profile_.read.sustained;
        const double demand = std::max(all / nodes_, 1.0);
        begin("training");
        const double gpus = setGpus("gpus", 1024);
        const double sample = setRequestSize("read_size", profile_.read.requestSize);
        assume("sample_size", tomlString(spell(Bytes{static_cast<std::uint64_t>(sample)})), "a sample is one request");
        const double perFile = std::ceil(16 * mib / sample);
        assume("samples_per_file", fmt::format("{}", perFile), "files of about 16 MiB");
        const double batch = nearestMultiple(demand / 10 / gpus / sample, 1, 65536);
        assume(
            "batch_size", fmt::format("{}", batch),
            fmt::format("with step_time, it asks for the job's {} on each node", format(demand, Unit::BytesPerSecond)));
        assume("step_time", timeToml(std::min(gpus * batch * sample / demand, 600.0)),
               "the job did not wait for its data");
        const double readers = std::ceil(depthFor(demand / sample, profile_.read.latency) / gpus);
        const double mostReaders = std::min(256.0, std::floor(static_cast<double>(mostInFlight) / gpus));
        assume("readers", fmt::format("{}", std::clamp(readers, 4.0, mostReaders)),
               "twice the job's reads in flight, or 4");
        setDataset(std::ceil(gpus * batch / perFile) * perFile * sample);
        double interval = 0;
        if (checkpoints) {
            interval = setCheckpoint("checkpoint.size", "checkpoint.every");
            assume("checkpoint.mode", checkpoints->stopReading.value_or(true) ? "\"sync\"" : "\"async\"",
                   checkpoints->stopReading ? "" : "they were too short to show whether the reading stops");
        }
        setDuration(interval);
    }

    void fitCheckpoint()
    {
        begin("checkpoint");
        setGpus("ranks", 256);
        setRequestSize("request_size", profile_.write.requestSize);
        setDuration(setCheckpoint("size", "every"));
    }

    void fitBlock()
    {
        const DirectedFigures& read = profile_.read;
        const DirectedFigures& write = profile_.write;
        const double moved = read.bytes + write.bytes;
        const double rate = std::max(
            moved / (profile_.step * static_cast<double>(std::max<std::size_t>(profile_.jobSpan.size(), 1))) / nodes_,
            page);
        const double requests = read.requests.value_or(0) + write.requests.value_or(0);
        begin("block");
        const double block =
            setRequestSize("block_size", requests > 0 ? std::optional(moved / requests) : std::nullopt);
        // By bytes, since reads and writes are here of one size.
        set("read_percent", fmt::format("{}", std::round(profile_.readPercent())));
        set("rate", fmt::format("{}", static_cast<std::uint64_t>(nearestMultiple(rate / block, 1, 1e8))));
        assume("pattern", block >= 128 * kib ? "\"sequential\"" : "\"random\"", "the counters show no offsets");
        const double depth = std::clamp(depthFor(rate / block, std::max(read.latency, write.latency)), 32.0, 4096.0);
        assume("queue_depth", fmt::format("{}", depth), "twice the job's requests in flight, or 32");
        setDataset(std::max<double>(64 * block, gib));
        setDuration(0);
    }

    const JobProfile& profile_;
    double nodes_;
    FittedWorkload fitted_;
};

} // namespace

std::string FittedWorkload::toml() const
{
    return "[[workload]]\n" + join(lines, "\n") + '\n';
}

FittedWorkload fitWorkload(const JobProfile& profile, const std::string& name)
{
    return Fitter(profile, name).fit();
}

NetworkInputs networkInputsOf(const JobProfile& profile, const NetworkInputs& entered)
{
    const double perNode = std::floor(profile.gpusPerNode.value_or(1));
    const double reading = profile.step * static_cast<double>(std::max<std::size_t>(profile.readSpan.size(), 1));
    NetworkInputs inputs{.ranks = perNode * static_cast<double>(profile.nodesSeen),
                         .ranksPerNode = perNode,
                         .readVolume = profile.read.sustained * reading,
                         .readWithin = reading,
                         .link = entered.link ? entered.link : profile.link,
                         .usablePercent = entered.usablePercent};
    inputs.uplink = entered.uplink ? entered.uplink : inputs.link;
    if (const std::optional<JobCheckpoints>& checkpoints = profile.checkpoints) {
        inputs.checkpointSize = checkpoints->size;
        inputs.checkpointEvery = checkpoints->series.interval;
        inputs.checkpointWithin = std::min(checkpoints->within, checkpoints->series.interval.value_or(INFINITY));
    } else {
        // Steady writing loads the links as one checkpoint would that takes all the time.
        inputs.checkpointEvery = profile.step * static_cast<double>(std::max<std::size_t>(profile.jobSpan.size(), 1));
        inputs.checkpointSize = profile.write.sustained * *inputs.checkpointEvery;
    }
    return inputs;
}

std::vector<std::pair<std::string, std::string>> networkKeysOf(const NetworkInputs& inputs)
{
    std::vector<std::pair<std::string, std::string>> keys;
    const auto add = [&](const char* key, std::optional<double> value, std::string (*text)(double)) {
        keys.emplace_back(key, value ? text(*value) : "");
    };
    const auto count = [](double value) { return fmt::format("{}", value); };
    const auto size = [](double bytes) { return bytes < page ? std::string("0") : sizeToml(bytes); };
    add("ranks", inputs.ranks, count);
    add("ranks_per_node", inputs.ranksPerNode, count);
    add("read_volume", inputs.readVolume, size);
    add("read_within", inputs.readWithin, timeToml);
    add("checkpoint_size", inputs.checkpointSize, size);
    add("checkpoint_every", inputs.checkpointEvery, timeToml);
    add("checkpoint_within", inputs.checkpointWithin, timeToml);
    if (inputs.link) {
        keys.emplace_back("link", fmt::format("\"{:.0f}Mb/s\"", std::max(*inputs.link * 8 / 1e6, 1.0)));
    }
    return keys;
}

} // namespace fg
