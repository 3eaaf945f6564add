#pragma once

#include "core/store/writer.h"
#include "tests/support/records.h"

#include <functional>

namespace fg::test {

using TickOf = std::function<Interval(std::size_t node, std::int64_t tick)>;

/// Writes the run's ticks up to `ticks`, and ends it in its own state.
inline void writeRun(StoreWriter& writer, const Run& run, std::int64_t ticks, const TickOf& tickOf)
{
    writer.beginRun(run);
    for (std::int64_t tick = 0; tick < ticks; ++tick) {
        for (std::size_t node = 0; node < run.nodes.size(); ++node) {
            writer.add(node, tickOf(node, tick));
        }
    }
    writer.endRun(run.state, run.error);
}

inline Run runOf(const std::string& candidate, std::size_t nodes, std::int64_t seconds, int repeat = 1)
{
    return makeRun(candidate, repeat, nodes, {{"warmup", "0s"}, {"duration", std::to_string(seconds) + "s"}});
}

/// Three runs of 40 s on twelve nodes, each of which reads 2,000 times a second.
/// 1. A takes 1 ms, but gpu11 takes 9 ms, and gpu2 takes 50 ms from 0:20 to 0:30.
/// 2. B takes 900 µs, and its gpu3 has another kernel.
/// 3. B again takes 12 ms, and fails after 5 s.
inline void writeThreeRuns(const std::filesystem::path& file)
{
    StoreWriter writer(file);
    writer.adoptPlan("Three runs", "", std::vector<std::string>{"A", "B"});
    std::array runs{runOf("A", 12, 40), runOf("B", 12, 40), runOf("B", 12, 40, 2)};
    for (Run& run : runs) {
        for (RunNode& node : run.nodes) {
            node.facts.insert(
                {{fact::kernel, "6.8"}, {fact::path, run.lead().path}, {fact::memoryBytes, "1073741824"}});
        }
    }
    runs[1].nodes[2].facts[fact::kernel] = "5.15";
    runs[2].state = RunState::Failed;
    runs[2].error = "gpu7: the mount <b>went</b> stale.";
    writeRun(writer, runs[0], 40, [](std::size_t node, std::int64_t tick) {
        const bool burst = node == 1 && tick >= 20 && tick < 30;
        return makeTick(tick, 2000, burst ? 50ms : (node == 10 ? 9ms : 1ms));
    });
    writeRun(writer, runs[1], 40, [](std::size_t /*node*/, std::int64_t tick) { return makeTick(tick, 2000, 900us); });
    writeRun(writer, runs[2], 5, [](std::size_t /*node*/, std::int64_t tick) { return makeTick(tick, 2000, 12ms); });
}

} // namespace fg::test
