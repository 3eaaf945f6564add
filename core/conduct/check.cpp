#include "core/conduct/check.h"

#include "core/conduct/device_findings.h"
#include "core/conduct/reporting.h"
#include "core/measure/hash.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

/// The findings on each file system or disk, by its identity.
using Sharers = std::map<std::string, std::vector<std::size_t>>;

/// Each node has checked its own need against the free space. Nodes and candidates that share it must fit together.
void checkSharedSpace(std::span<const std::size_t> members, std::vector<Finding>& findings)
{
    Bytes needed;
    Bytes free{UINT64_MAX};
    for (const std::size_t member : members) {
        needed += findings[member].needed;
        free = std::min(free, findings[member].free);
    }
    for (const std::size_t member : members) {
        if (Finding& finding = findings[member]; needed > free && finding.needed.count > 0) {
            finding.problem = fmt::format("cannot write the datasets in {}: all who share this file system need {} "
                                          "together, and {} is free. Lower dataset_size, or run `feedgauge clean`.",
                                          finding.facts[fact::path], format(needed), format(free));
        }
    }
}

/// For each node that runs anything on the candidate, the workloads that it runs.
std::map<std::size_t, std::set<std::size_t>> workloadsByNode(const Plan& plan, std::span<const PlannedRun> runs,
                                                             std::size_t candidate)
{
    std::set<std::pair<Scale, std::size_t>> kinds;
    for (const PlannedRun& run : runs) {
        if (run.candidate == candidate) {
            kinds.emplace(run.scale, run.workload);
        }
    }
    std::map<std::size_t, std::set<std::size_t>> byNode;
    for (const auto& [scale, workload] : kinds) {
        for (const std::size_t node : plan.nodesAt(scale)) {
            byNode[node].insert(workload);
        }
    }
    return byNode;
}

void checkCandidate(Cluster& cluster, std::span<const PlannedRun> runs, std::size_t index, const Conduct& conduct,
                    std::vector<Finding>& findings, Sharers& sharers)
{
    const Plan& plan = cluster.plan();
    const Candidate& candidate = plan.candidates[index];
    const auto byNode = workloadsByNode(plan, runs, index);
    NodeSet nodes;
    for (const auto& [node, workloads] : byNode) {
        nodes.push_back(node);
    }
    const auto request = [&](std::size_t place, std::uint64_t id) {
        const Node& node = plan.nodes[nodes[place]];
        wire::Check check{.id = id, .target = {candidate.pathOn(node), node.host, candidate.disposable}};
        for (const std::size_t workload : byNode.at(nodes[place])) {
            const WorkloadSettings& settings = plan.workloads[workload].settings;
            check.workloads.push_back({std::string(settings.kind().name), settings.texts()});
        }
        return check;
    };
    const auto replies = cluster.ask<wire::Checked>(
        nodes,
        {.request = request, .candidate = &candidate, .patience = 20s, .onProgress = [&](const auto& /*progress*/) {
             announce(conduct, "Checking " + candidate.name);
         }});
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        const Node& node = plan.nodes[nodes[place]];
        const auto& [answer, problem] = replies[place];
        Finding finding{.candidate = candidate.name, .host = node.host, .problem = problem};
        if (answer) {
            finding.facts = answer->facts;
            finding.free = Bytes{answer->freeBytes};
            finding.needed = Bytes{answer->neededBytes};
            sharers[answer->fileSystem].push_back(findings.size());
        }
        finding.facts[fact::path] = candidate.pathOn(node);
        findings.push_back(std::move(finding));
    }
}

} // namespace

NodeSet nodesUsedBy(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::set<Scale> scales;
    for (const PlannedRun& run : runs) {
        scales.insert(run.scale);
    }
    // Each scale's nodes include those of the one before.
    return scales.empty() ? NodeSet{} : plan.nodesAt(*scales.rbegin());
}

std::vector<Finding> checkRuns(Cluster& cluster, std::span<const PlannedRun> runs, const Conduct& conduct)
{
    std::vector<Finding> findings;
    Sharers sharers;
    for (std::size_t candidate = 0; candidate < cluster.plan().candidates.size(); ++candidate) {
        checkCandidate(cluster, runs, candidate, conduct, findings, sharers);
    }
    for (const auto& [identity, members] : sharers) {
        if (isOnDevice(findings[members.front()])) {
            checkSharedDisk(members, findings);
        } else {
            checkSharedSpace(members, findings);
        }
    }
    return findings;
}

std::vector<std::string> problemsIn(std::span<const Finding> findings)
{
    NodeProblems problems;
    for (const Finding& finding : findings) {
        problems.add(finding.host, finding.problem);
    }
    return problems.lines();
}

std::vector<std::string> warningsIn(std::span<const Finding> findings)
{
    std::map<std::string, std::vector<RunNode>> byCandidate;
    for (const Finding& finding : findings) {
        if (finding.problem.empty()) {
            byCandidate[finding.candidate].push_back({.host = finding.host, .facts = finding.facts});
        }
    }
    std::vector<std::string> warnings;
    for (const auto& [candidate, nodes] : byCandidate) {
        if (const std::optional<std::string> doubt = missingMount(nodes)) {
            warnings.push_back(fmt::format("{}: {}", candidate, *doubt));
        }
    }
    std::ranges::move(deviceWarnings(findings), std::back_inserter(warnings));
    return warnings;
}

std::vector<Finding> checkPlan(const Plan& plan, const Conduct& conduct)
{
    Cluster cluster(plan, allNodesOf(plan), conduct, randomUuid());
    return checkRuns(cluster, schedule(plan), conduct);
}

} // namespace fg
