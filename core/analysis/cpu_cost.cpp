#include "core/analysis/cpu_cost.h"

#include "core/measure/units.h"
#include "core/record/gpu_io.h"
#include "core/record/path_facts.h"
#include "core/record/signals/system.h"
#include "core/record/telemetry.h"

#include <numeric>
#include <set>

namespace fg {

std::optional<double> cpuSecondsPerGigabyte(const Result& result)
{
    double bytes = 0;
    for (const char* name : {"read", "write"}) {
        const auto tally = result.pooled.ops.find(name);
        bytes += tally == result.pooled.ops.end() ? 0 : static_cast<double>(tally->second.bytes);
    }
    if (!result.seen || bytes == 0 || result.run.streams.size() > 1) {
        return std::nullopt;
    }
    double cores = 0;
    std::set<std::string> machines;
    for (const RunNode& node : result.run.nodes) {
        const NodeGists* seen = result.seen->of(node.host);
        const Gist* busy = seen != nullptr ? seen->find(sig::cpuBusyCores) : nullptr;
        if (busy == nullptr) {
            return std::nullopt;
        }
        // Agents on one machine see the same CPUs.
        if (const std::string machine = node.fact(fact::boot); machine.empty() || machines.insert(machine).second) {
            cores += busy->mean;
        }
    }
    const double staging = static_cast<double>(counterIn(result.pooled, gpuStagingCpuCounter).value_or(0)) / 1e9;
    const double seconds = (cores * toSeconds(result.pooled.length)) - staging;
    // The kernel counts in ticks, so little enough work can seem to be less than none.
    return staging > 0 && seconds <= 0 ? std::nullopt : std::optional(seconds / (bytes / 1e9));
}

std::vector<double> cpuSecondsPerGigabyte(std::span<const Result> repeats)
{
    std::vector<double> costs;
    for (const Result& repeat : repeats) {
        const std::optional<double> cost = cpuSecondsPerGigabyte(repeat);
        if (!cost) {
            return {};
        }
        costs.push_back(*cost);
    }
    return costs;
}

std::optional<double> meanCpuSecondsPerGigabyte(std::span<const Result> repeats)
{
    const std::vector<double> costs = cpuSecondsPerGigabyte(repeats);
    if (costs.empty()) {
        return std::nullopt;
    }
    return std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(costs.size());
}

std::string cpuCostText(double secondsPerGigabyte)
{
    return format(secondsPerGigabyte * 1e9, Unit::Nanoseconds) + " of CPU per GB";
}

} // namespace fg
