#include "core/analysis/cpu_cost.h"

#include "core/measure/units.h"
#include "core/record/path_facts.h"
#include "core/record/signals/system.h"
#include "core/record/telemetry.h"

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
    return cores * toSeconds(result.pooled.length) / (bytes / 1e9);
}

std::string cpuCostText(double secondsPerGigabyte)
{
    return format(secondsPerGigabyte * 1e9, Unit::Nanoseconds) + " of CPU per GB";
}

} // namespace fg
