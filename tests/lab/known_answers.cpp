#include "tests/lab/known_answers.h"

#include "tests/lab/appliance.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

namespace fg::lab {
namespace {

Json measureOn(const Sshd& sshd, const Appliance& appliance, std::string_view workload, int seconds)
{
    return Workbench({.sshd = &sshd,
                      .hosts = "node[1-4]",
                      .candidates = {appliance.mountPoint()},
                      .workload =
                          fmt::format("{}\ndataset_size = '4MiB'\nwarmup = '1s'\nduration = '{}s'", workload, seconds)})
        .measure();
}

double milliseconds(const Json& run, const char* percentile)
{
    return run["ops"]["read"]["latency_ns"][percentile].get<double>() / 1e6;
}

} // namespace

TailAnswers measureTail(const Sshd& sshd, int seconds)
{
    const Appliance appliance({.readLatency = 2ms, .tailShare = 0.01, .tailLatency = 50ms});
    const Json run = measureOn(sshd, appliance, "kind = 'block'\nqueue_depth = 2", seconds);
    return {{2, milliseconds(run, "p50")}, {50, milliseconds(run, "p99.5")}};
}

Answer measureBandwidthCap(const Sshd& sshd, int seconds)
{
    const Appliance appliance({.bandwidth = Bytes{40'000'000}});
    const Json run = measureOn(sshd, appliance, "kind = 'block'\nblock_size = '128KiB'\nqueue_depth = 4", seconds);
    return {40, run["ops"]["read"]["bytes_per_s"].get<double>() / 1e6};
}

SlowNodeAnswers measureSlowNode(const Sshd& sshd, int seconds)
{
    const Appliance appliance({.readLatency = 2ms}, {{.only = "node4", .readLatency = 22ms}});
    const Json run = measureOn(sshd, appliance, "kind = 'block'\nqueue_depth = 2", seconds);
    const double share =
        run["nodes"][3]["ops"]["read"]["count"].get<double>() / run["ops"]["read"]["count"].get<double>();
    return {{22, milliseconds(run, "p99")}, {100 * (1 / 22.0) / ((1 / 22.0) + (3 / 2.0)), 100 * share}};
}

Answer measureStall(const Sshd& sshd, double supply, int seconds)
{
    // Four nodes of two GPUs, each taking two samples of 64 KiB every 40 ms.
    constexpr double demand = 4 * 2 * 2 * 65536 / 0.040;
    const Appliance appliance({.bandwidth = Bytes{static_cast<std::uint64_t>(supply * demand)}});
    const Json run = measureOn(
        sshd, appliance,
        "kind = 'training'\ngpus = 2\nbatch_size = 2\nsample_size = '64KiB'\nstep_time = '40ms'\nreaders = 2", seconds);
    return {100 * std::max(1 - supply, 0.0), run["gpu"]["stall_percent"].get<double>()};
}

} // namespace fg::lab
