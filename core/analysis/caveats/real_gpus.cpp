#include "core/analysis/caveats/real_gpus.h"

#include "core/analysis/stall_words.h"
#include "core/measure/units.h"
#include "core/record/gpu_time.h"
#include "core/record/job_facts.h"

#include <fmt/core.h>

namespace fg::caveat {

Message gpuShared(const Result& result)
{
    const std::optional<WorkloadSettings> settings = onRealGpus(result.run) ? settingsOf(result.run) : std::nullopt;
    if (!settings) {
        return std::nullopt;
    }
    const Duration asked = settings->time("step_time");
    double longest = 0;
    std::size_t worst = 0;
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        // The step that was running at the end is in the time and not in the count.
        const double length = static_cast<double>(counterIn(result.nodes[node], realGpuBusyCounter).value_or(0)) /
                              (completedIn(result.nodes[node], "step") + 1);
        worst = length > longest ? node : worst;
        longest = std::max(longest, length);
    }
    if (longest <= 1.2 * static_cast<double>(asked.count())) {
        return std::nullopt;
    }
    return fmt::format("On {}, a step of {} took the GPUs at least {}, so something else was using one of them. They "
                       "then ask less of the storage, and stall less. End what nvidia-smi lists there, and run again.",
                       result.run.nodes[worst].host, format(asked), format(longest, Unit::Nanoseconds));
}

Message stepsLate(const Result& result)
{
    const std::optional<WorkloadSettings> settings = onRealGpus(result.run) ? settingsOf(result.run) : std::nullopt;
    // In one job across nodes, links_late says it.
    if (!settings || result.pooled.counters.contains(heldOthersCounter) || unaccountedShare(result, *settings) <= 0.1) {
        return std::nullopt;
    }
    return fmt::format(
        "The GPUs spent {:.0f}% of the time waiting for the agent to start a step. That is not counted as "
        "stall, but the storage was asked for so much less. Raise prefetch or step_time, or use quieter "
        "nodes.",
        100 * unaccountedShare(result, *settings));
}

} // namespace fg::caveat
