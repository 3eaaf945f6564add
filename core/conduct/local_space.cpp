#include "core/conduct/local_space.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/check_facts.h"
#include "core/record/data_facts.h"
#include "core/settings/local_scratch.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace fg {
namespace {

std::uint64_t numberIn(const Finding& finding, const std::string& name, std::uint64_t otherwise)
{
    if (const auto found = finding.facts.find(name); found != finding.facts.end()) {
        std::from_chars(found->second.data(), found->second.data() + found->second.size(), otherwise);
    }
    return otherwise;
}

/// `nodes` are those of each stream.
Amount needOf(const NamedWorkload& workload, std::span<const std::vector<std::size_t>> nodes, std::size_t node,
              const Finding& finding)
{
    Amount need;
    for (std::size_t stream = 0; stream < nodes.size(); ++stream) {
        const WorkloadSettings& settings = workload.streams()[stream].settings;
        const std::string source = settings.isSet("source") ? settings.notation("source") : "";
        if (std::ranges::binary_search(nodes[stream], node)) {
            need += localAmount(settings, nodes[stream].size(),
                                {Bytes{numberIn(finding, fact::sourceBytes(source), 0)},
                                 numberIn(finding, fact::sourceFiles(source), 0)});
        }
    }
    return need;
}

/// Empty if it fits.
std::string lackOf(Amount need, const Finding& finding)
{
    const Bytes free{numberIn(finding, std::string(fact::scratchPrefix) + fact::freeBytes, UINT64_MAX)};
    if (need.bytes > free) {
        return fmt::format("{} together, and {} is free", format(need.bytes), format(free));
    }
    const std::uint64_t files = numberIn(finding, fact::scratchFreeFiles, UINT64_MAX);
    return need.files > files ? fmt::format("{} files together, and there is room for {}", need.files, files) : "";
}

void checkRun(const Plan& plan, const PlannedRun& run, std::span<Finding> findings)
{
    const NamedWorkload& workload = plan.workloads[run.workload];
    std::vector<std::vector<std::size_t>> byStream(workload.streams().size());
    std::map<std::string, std::size_t> nodes;
    for (std::size_t stream = 0; stream < byStream.size(); ++stream) {
        byStream[stream] = nodesOf(plan, run, stream);
        for (const std::size_t node : byStream[stream]) {
            nodes[plan.nodes[node].host] = node;
        }
    }
    std::vector<Finding*> users;
    std::map<std::string, Amount> needs;
    for (Finding& finding : findings) {
        if (finding.candidate == plan.candidates[run.candidate].name && nodes.contains(finding.host) &&
            finding.facts.contains(fact::scratchIdentity)) {
            users.push_back(&finding);
            needs[finding.facts[fact::scratchIdentity]] += needOf(workload, byStream, nodes[finding.host], finding);
        }
    }
    for (Finding* finding : users) {
        const std::string lack = lackOf(needs[finding->facts[fact::scratchIdentity]], *finding);
        if (!lack.empty() && finding->problem.empty()) {
            finding->problem = fmt::format("cannot fit the files of {} in {}: all who share this file system need {}. "
                                           "Lower the workloads' sizes, or give the node a larger scratch.",
                                           quote(workload.name), plan.nodes[nodes[finding->host]].scratch, lack);
        }
    }
}

} // namespace

void checkLocalSpace(const Plan& plan, std::span<const PlannedRun> runs, std::span<Finding> findings)
{
    for (const PlannedRun& run : runs) {
        const auto isLocal = [](const NamedWorkload& stream) {
            return usesLocalDisk(stream.settings, stream.settings.footprint(1));
        };
        if (std::ranges::any_of(plan.workloads[run.workload].streams(), isLocal)) {
            checkRun(plan, run, findings);
        }
    }
}

} // namespace fg
