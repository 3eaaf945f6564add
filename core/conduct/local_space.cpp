#include "core/conduct/local_space.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/check_facts.h"
#include "core/record/data_facts.h"
#include "core/settings/local_scratch.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

namespace fg {
namespace {

std::uint64_t numberIn(const Finding& finding, const std::string& name, std::uint64_t otherwise)
{
    if (const auto found = finding.facts.find(name); found != finding.facts.end()) {
        std::from_chars(found->second.data(), found->second.data() + found->second.size(), otherwise);
    }
    return otherwise;
}

Amount needOf(const NamedWorkload& workload, std::size_t nodes, const Finding& finding)
{
    Amount need;
    for (const NamedWorkload& stream : workload.streams()) {
        const std::string source = stream.settings.isSet("source") ? stream.settings.notation("source") : "";
        need += localAmount(
            stream.settings, nodes,
            {Bytes{numberIn(finding, fact::sourceBytes(source), 0)}, numberIn(finding, fact::sourceFiles(source), 0)});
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
    std::map<std::string, const Node*> nodes;
    for (const std::size_t node : nodesOf(plan, run)) {
        nodes[plan.nodes[node].host] = &plan.nodes[node];
    }
    std::vector<Finding*> users;
    std::map<std::string, Amount> needs;
    for (Finding& finding : findings) {
        if (finding.candidate == plan.candidates[run.candidate].name && nodes.contains(finding.host) &&
            finding.facts.contains(fact::scratchIdentity)) {
            users.push_back(&finding);
            needs[finding.facts[fact::scratchIdentity]] += needOf(workload, nodes.size(), finding);
        }
    }
    for (Finding* finding : users) {
        const std::string lack = lackOf(needs[finding->facts[fact::scratchIdentity]], *finding);
        if (!lack.empty() && finding->problem.empty()) {
            finding->problem = fmt::format("cannot fit the files of {} in {}: all who share this file system need {}. "
                                           "Lower the workloads' sizes, or give the node a larger scratch.",
                                           quote(workload.name), nodes[finding->host]->scratch, lack);
        }
    }
}

} // namespace

void checkLocalSpace(const Plan& plan, std::span<const PlannedRun> runs, std::span<Finding> findings)
{
    std::set<std::tuple<std::size_t, std::size_t, Scale>> seen;
    for (const PlannedRun& run : runs) {
        const auto isLocal = [](const NamedWorkload& stream) {
            return usesLocalDisk(stream.settings, stream.settings.footprint(1));
        };
        if (seen.emplace(run.candidate, run.workload, run.scale).second &&
            std::ranges::any_of(plan.workloads[run.workload].streams(), isLocal)) {
            checkRun(plan, run, findings);
        }
    }
}

} // namespace fg
