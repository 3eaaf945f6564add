#include "core/conduct/run_fingerprint.h"

#include "core/settings/training.h"

#include <algorithm>
#include <numeric>

namespace fg {

std::string fingerprintOf(const Plan& plan, const PlannedRun& planned, std::span<const std::size_t> unlinked)
{
    NamedWorkload workload = plan.workloads[planned.workload];
    const std::span streams = workload.members.empty() ? std::span(&workload, 1) : std::span(workload.members);
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        WorkloadSettings& settings = streams[stream].settings;
        if (meetsAcrossNodes(settings) &&
            (std::ranges::count(unlinked, stream) > 0 || nodesOf(plan, planned, stream).size() == 1)) {
            settings = uncoupled(settings);
        }
    }
    return workload.fingerprint();
}

std::string fingerprintAlone(const Plan& plan, const PlannedRun& planned)
{
    std::vector<std::size_t> all(plan.workloads[planned.workload].streams().size());
    std::iota(all.begin(), all.end(), 0);
    return fingerprintOf(plan, planned, all);
}

} // namespace fg
