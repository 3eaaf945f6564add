#include "core/conduct/double_mounts.h"

#include "core/conduct/reporting.h"
#include "core/measure/text.h"
#include "core/settings/footprints.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::vector<Cluster::Reply<wire::Checked>> look(Cluster& cluster, const NodeSet& nodes, const Candidate& place,
                                                const std::function<std::string(const Node&)>& pathOn)
{
    const auto request = [&](std::size_t at, std::uint64_t id) {
        const Node& node = cluster.plan().nodes[nodes[at]];
        return wire::Check{.id = id, .target = {.path = pathOn(node), .node = node.host}};
    };
    return cluster.ask<wire::Checked>(
        nodes, {.request = request, .candidate = &place, .patience = 20s, .onProgress = [](const auto& /*all*/) {}});
}

/// The nodes that write for one candidate.
struct Writers {
    std::set<std::size_t> toCandidate;
    std::set<std::size_t> toScratch;
};

std::map<std::size_t, Writers> writersByCandidate(const Plan& plan, std::span<const PlannedRun> runs, Writing writing)
{
    std::map<std::size_t, Writers> all;
    for (const PlannedRun& run : runs) {
        const NodeSet nodes = writing == Writing::ByRuns ? nodesOf(plan, run) : plan.clientsOf(run.candidate);
        for (const NamedWorkload& stream : plan.workloads[run.workload].streams()) {
            const Footprint footprint = stream.settings.footprint(nodes.size());
            if (!plan.candidates[run.candidate].bucket && !onlyReads(stream.settings, footprint)) {
                all[run.candidate].toCandidate.insert(nodes.begin(), nodes.end());
            }
            if (usesLocalDisk(stream.settings, footprint)) {
                all[run.candidate].toScratch.insert(nodes.begin(), nodes.end());
            }
        }
    }
    return all;
}

} // namespace

void MountedVolumes::add(const std::string& host, const Facts& facts)
{
    for (const auto& [name, value] : facts) {
        if (const auto lines = split(value, '\n'); name.starts_with(fact::volumePrefix) && lines.size() >= 5) {
            const auto line = [&](std::size_t place) { return std::string(lines[place]); };
            byVolume_[line(0)].push_back({host, {line(0), line(1), line(2), line(3), line(4)}});
        }
    }
}

bool MountedVolumes::anyTwice() const
{
    return std::ranges::any_of(byVolume_, [](const auto& entry) {
        const auto differ = [](const Use& one, const Use& other) { return one.mount.instance != other.mount.instance; };
        return std::ranges::adjacent_find(entry.second, differ) != entry.second.end();
    });
}

MountedVolumes::Verdict MountedVolumes::judge(const std::string& host, const std::string& path,
                                              const Facts& mount) const
{
    const RunNode node{.facts = mount};
    const std::string type = node.fact(fact::mountType);
    const std::string source = node.fact(fact::mountSource);
    Verdict verdict;
    for (const auto& [volume, uses] : byVolume_) {
        const auto own = std::ranges::find_if(uses, [&](const Use& use) {
            return use.host == host && use.mount.type == type && use.mount.source == source;
        });
        if (own == uses.end()) {
            continue;
        }
        const auto other =
            std::ranges::find_if(uses, [&](const Use& use) { return use.mount.instance != own->mount.instance; });
        if (other == uses.end()) {
            continue;
        }
        const std::string where = fmt::format("{} at {}", other->host, other->mount.point);
        if (!volume.starts_with(fact::mayBeCopy)) {
            return {fmt::format("cannot write in {}: its device ({}) is also mounted on {}, and {} is no cluster file "
                                "system, so the mounts would destroy each other's data. Unmount it from all but one, "
                                "and check it with fsck. Then give each node a volume of its own, or use a cluster "
                                "file system such as GFS2.",
                                path, volume, where, type),
                    true};
        }
        verdict.text = fmt::format("{} is on a virtual disk with the same name ({}) as that on {}. If it is one disk "
                                   "and not a copy, {} on it will be destroyed: unmount it from all but one.",
                                   path, volume.substr(fact::mayBeCopy.size()), where, type);
    }
    return verdict;
}

DoubleMounts findDoubleMounts(Cluster& cluster, std::span<const PlannedRun> runs, Writing writing)
{
    const Plan& plan = cluster.plan();
    NodeSet reached = cluster.nodes();
    std::erase_if(reached, [&](std::size_t node) { return std::ranges::count(cluster.absent(), node) > 0; });
    MountedVolumes volumes;
    const auto lists = look(cluster, reached, {.name = "its mounts", .path = "/sys"}, [](const Node&) { return ""; });
    DoubleMounts found;
    for (std::size_t at = 0; at < reached.size(); ++at) {
        const std::string& host = plan.nodes[reached[at]].host;
        if (const auto& [answer, problem] = lists[at]; answer) {
            volumes.add(host, answer->facts);
        } else if (!cluster.isOnlyWatched(reached[at])) {
            // It may be the one that has another node's volume.
            found.refused.push_back({plan.candidates.front().name, host, problem});
        }
    }
    if (!found.refused.empty() || !volumes.anyTwice()) {
        return found;
    }
    NodeProblems doubts;
    const auto judge = [&](const Candidate& candidate, const std::set<std::size_t>& writers,
                           const std::function<std::string(const Node&)>& pathOn) {
        NodeSet asked;
        std::ranges::set_intersection(writers, reached, std::back_inserter(asked));
        const auto replies = look(cluster, asked, candidate, pathOn);
        for (std::size_t at = 0; at < asked.size(); ++at) {
            const Node& node = plan.nodes[asked[at]];
            const wire::Checked answer = replies[at].answer.value_or(wire::Checked{});
            // A path that cannot be looked at may be on such a volume.
            const auto [text, isCertain] = replies[at].answer ? volumes.judge(node.host, pathOn(node), answer.facts)
                                                              : MountedVolumes::Verdict{replies[at].problem, true};
            if (isCertain) {
                found.refused.push_back({candidate.name, node.host, text, answer.facts, Bytes{answer.freeBytes}});
                found.refused.back().facts[fact::path] = pathOn(node);
            } else {
                doubts.add(node.host, text);
            }
        }
    };
    for (const auto& [index, writers] : writersByCandidate(plan, runs, writing)) {
        const Candidate& candidate = plan.candidates[index];
        judge(candidate, writers.toCandidate, [&](const Node& node) { return candidate.pathOn(node); });
        judge(candidate, writers.toScratch, [](const Node& node) { return node.scratch; });
    }
    found.doubts = doubts.lines();
    return found;
}

} // namespace fg
