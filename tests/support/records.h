#pragma once

#include "core/measure/hash.h"
#include "core/record/run.h"

namespace fg::test {

/// A complete run of a block workload on nodes named gpu1, gpu2, ...
inline Run makeRun(const std::string& candidate, int repeat = 1, std::size_t nodes = 1, const SettingTexts& texts = {},
                   const char* kind = "block")
{
    const WorkloadSettings settings(kind, texts);
    Run run{.uuid = randomUuid(),
            .candidate = candidate,
            .scale = "slice",
            .repeat = repeat,
            .state = RunState::Complete,
            .fingerprint = settings.fingerprint(),
            .startedAt = "2026-01-02T03:04:05Z"};
    run.streams.push_back({.workload = "reads",
                           .kind = kind,
                           .settings = settings.texts(),
                           .governingMetric = settings.kind().governingMetric(settings),
                           .path = "/srv/" + candidate,
                           .timeline = {settings.time("warmup"), settings.time("duration"), 1s}});
    for (std::size_t node = 1; node <= nodes; ++node) {
        run.nodes.push_back({"gpu" + std::to_string(node), "r1", {{fact::mountType, "nfs4"}}});
    }
    return run;
}

/// One second with `count` reads of 4 KiB that each took `latency`.
inline Interval makeTick(std::int64_t tick, std::uint64_t count, Duration latency)
{
    Interval interval{.tick = tick, .length = 1s};
    Tally& reads = interval.ops["read"];
    reads.count = count;
    reads.bytes = count * 4096;
    reads.latency.record(latency, count);
    interval.flow = {.firstCompletion = (tick * 1s) + 1ms, .lastCompletion = (tick * 1s) + 999ms};
    return interval;
}

} // namespace fg::test
