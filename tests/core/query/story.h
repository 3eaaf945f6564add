#pragma once

#include "core/query/diagnoses.h"
#include "core/record/mixes.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"
#include "core/store/writer.h"
#include "tests/lab/files.h"
#include "tests/support/records.h"

namespace fg::test {

/// A run that is made up tick by tick, and stored by the real writer.
struct Story {
    /// One node's part of one tick or beat. The trouble lasts from 20 s to 26 s, unless the story says otherwise.
    struct Now {
        std::size_t node = 0;
        RunTime time{};
        bool inTrouble = false;

        template <class Value>
        [[nodiscard]] Value pick(Value calm, Value troubled) const
        {
            return inTrouble ? troubled : calm;
        }
    };
    using Values = std::map<Signal, double>;

    explicit Story(std::size_t nodes = 4, const char* kind = "block", const SettingTexts& settings = {})
        : run(makeRun("A", 1, nodes, settings, kind))
    {
        run.streams[0].timeline = {0s, 60s, 1s};
    }

    Run run;
    std::vector<std::pair<RunTime, RunTime>> troubles{{20s, 26s}};
    /// Is given an empty tick of each stream.
    std::function<void(const Now&, Interval&)> work = [](const Now& now, Interval& tick) {
        add(tick, "read", 1000, now.pick<Duration>(1ms, 30ms));
    };
    /// With this there is telemetry, from the run's nodes and then the server "oss1".
    std::function<void(const Now&, Values&)> sample;
    std::vector<std::pair<std::size_t, StateChange>> changes;

    /// Operations of 4 KiB, at this many a second.
    static void add(Interval& tick, const std::string& operation, double perSecond, Duration latency)
    {
        const auto count = static_cast<std::uint64_t>(perSecond * toSeconds(tick.length));
        Tally& tally = tick.ops[operation];
        tally.count += count;
        tally.bytes += operation == "open" ? 0 : count * 4096;
        tally.latency.record(latency, count);
    }

    static void count(Interval& tick, std::string_view counter, double shareOfTime)
    {
        tick.counters[std::string(counter)] = static_cast<std::uint64_t>(shareOfTime * toSeconds(tick.length) * 1e9);
    }

    static void stall(Interval& tick, double share)
    {
        count(tick, gpuStallCounter, share);
        count(tick, gpuBusyCounter, 1 - share);
    }

    void store(const std::filesystem::path& file) const
    {
        StoreWriter writer(file);
        writer.adoptPlan("Trial", "", std::vector{run.candidate});
        writer.beginRun(run);
        const Timeline& timeline = run.lead().timeline;
        for (std::int64_t tick = 0; tick < timeline.endTick(); ++tick) {
            for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
                for (std::size_t node = 0; node < run.nodes.size(); ++node) {
                    Interval interval{.stream = stream, .tick = tick, .length = timeline.interval};
                    interval.flow = {.firstCompletion = timeline.startOf(tick),
                                     .lastCompletion = timeline.endOf(tick) - 1ms};
                    count(interval, busiestWorkerCounter, 0.1);
                    work(nowAt(node, timeline.startOf(tick)), interval);
                    writer.add(node, interval);
                }
            }
        }
        if (sample) {
            storeTelemetry(writer);
        }
        writer.endRun(RunState::Complete, "");
    }

    static std::vector<Diagnosis> diagnosesIn(const std::filesystem::path& file, std::size_t stream = 0)
    {
        const StoreReader reader(file);
        return diagnosesOf(reader, splitMixes(reader.runs()).at(stream));
    }

    [[nodiscard]] std::vector<Diagnosis> diagnoses(std::size_t stream = 0) const
    {
        const lab::TempDir folder;
        store(folder / "e.feedgauge");
        return diagnosesIn(folder / "e.feedgauge", stream);
    }

private:
    [[nodiscard]] Now nowAt(std::size_t node, RunTime time) const
    {
        return {node, time, std::ranges::any_of(troubles, [&](const auto& each) {
                    return time >= each.first && time < each.second;
                })};
    }

    void storeTelemetry(StoreWriter& writer) const
    {
        std::vector<WatchedNode> watched(run.nodes.size() + 1, {"oss1", true});
        std::ranges::transform(run.nodes, watched.begin(), [](const RunNode& node) { return WatchedNode{node.host}; });
        TelemetryWriter telemetry(writer, watched, 1s);
        const Duration length = run.lead().timeline.duration;
        for (std::int64_t number = 0; number < length / 1s; ++number) {
            for (std::size_t node = 0; node < watched.size(); ++node) {
                Values values;
                sample(nowAt(node, number * 1s), values);
                Beat beat{number, 1s, {values.begin(), values.end()}};
                for (const auto& [where, change] : changes) {
                    if (where == node && change.at / 1s == number) {
                        beat.changes.push_back(change);
                    }
                }
                telemetry.add(node, beat);
            }
        }
        telemetry.finish(length);
    }
};

} // namespace fg::test
