#include "core/conduct/agent_choice.h"

#include "core/measure/error.h"
#include "core/settings/gpu_use.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace fg {

std::filesystem::path agentProgram()
{
    const char* chosen = std::getenv("FEEDGAUGE_AGENT");
    std::error_code failure;
    std::filesystem::path program =
        chosen != nullptr
            ? chosen
            : std::filesystem::read_symlink("/proc/self/exe", failure).replace_filename("feedgauge-agent");
    if (!std::filesystem::is_regular_file(program, failure)) {
        throw Error(
            fmt::format("cannot find the agent at {}. Build it with `./run build`, or set FEEDGAUGE_AGENT to its "
                        "path.",
                        program.string()));
    }
    return program;
}

std::set<std::string, std::less<>> hostsForDynamicAgent(const Plan& plan)
{
    const bool gpus = std::ranges::any_of(plan.workloads, [](const NamedWorkload& workload) {
        return std::ranges::any_of(workload.streams(), usesRealGpus, &NamedWorkload::settings);
    });
    std::set<std::string, std::less<>> hosts;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        if (gpus || plan.candidates[candidate].bucket) {
            for (const std::size_t node : plan.clientsOf(candidate)) {
                hosts.insert(plan.nodes[node].host);
            }
        }
    }
    return hosts;
}

} // namespace fg
