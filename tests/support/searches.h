#pragma once

#include "core/record/search.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/records.h"

namespace fg::test {

/// The trials of "how many", a search for 90% busy: for each number of GPUs, how long they wait for data in a second.
/// Three repeats wait 1 ms less, just so long, and 1 ms more.
inline void addSearch(const Evaluation& evaluation, const std::string& candidate, const std::map<int, Duration>& stalls)
{
    for (const auto& [gpus, usual] : stalls) {
        for (int repeat = 1; repeat <= 3; ++repeat) {
            Run run = makeRun(candidate, repeat, 1, {{"gpus", std::to_string(gpus)}}, "training");
            run.streams[0].workload = "how many (gpus = " + std::to_string(gpus) + ")";
            run.sweep = Sweep{"how many", searchKey(90'000)};
            const Duration stall = usual + ((repeat - 2) * 1ms);
            Interval tick = makeTick(0, 100, 1ms);
            tick.counters = {{std::string(gpuBusyCounter), (1s - stall).count()},
                             {std::string(gpuStallCounter), stall.count()}};
            evaluation.add(run, {tick});
        }
    }
}

} // namespace fg::test
