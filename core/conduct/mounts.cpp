#include "core/conduct/mounts.h"

#include "core/conduct/device_findings.h"
#include "core/record/data_facts.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// Empty if the mount whose facts have this prefix is still the same.
std::string changeOf(const std::string& path, const std::string& prefix, const Facts& before, const Facts& now)
{
    const auto mountIn = [&](const Facts& facts) {
        const RunNode node{.facts = facts};
        return fmt::format("{} at {}", node.fact(prefix + fact::mountType), node.fact(prefix + fact::mountPoint));
    };
    if (mountIn(before) == mountIn(now)) {
        return "";
    }
    return fmt::format("cannot use {}: it was on {} when the plan began, and is now on {}. Mount the storage again, "
                       "and resume.",
                       path, mountIn(before), mountIn(now));
}

} // namespace

void requireSameMounts(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate, bool localDisks,
                       std::span<const Finding> checked, Tracker& tracker, NodeProblems& problems)
{
    std::map<std::string, const Finding*> before;
    for (const Finding& finding : checked) {
        if (finding.candidate == candidate.name && !isOnDevice(finding)) {
            before[finding.host] = &finding;
        }
    }
    NodeSet asked = nodes;
    std::erase_if(asked, [&](std::size_t node) { return !before.contains(cluster.plan().nodes[node].host); });
    const auto request = [&](std::size_t place, std::uint64_t id) {
        wire::Target target = targetOf(candidate, cluster.plan().nodes[asked[place]]);
        target.scratch = localDisks ? target.scratch : "";
        return wire::Check{.id = id, .target = target};
    };
    const auto replies = cluster.ask<wire::Checked>(
        asked, {.request = request, .candidate = &candidate, .patience = 2min, .onProgress = [&](const auto& progress) {
                    tracker.preparing(progress);
                }});
    for (std::size_t place = 0; place < asked.size(); ++place) {
        const Node& node = cluster.plan().nodes[asked[place]];
        const auto& [answer, problem] = replies[place];
        const Facts& facts = before[node.host]->facts;
        problems.add(node.host, answer ? changeOf(candidate.pathOn(node), "", facts, answer->facts) : problem);
        if (answer && localDisks) {
            problems.add(node.host, changeOf(node.scratch, fact::scratchPrefix, facts, answer->facts));
        }
    }
}

} // namespace fg
