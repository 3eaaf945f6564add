#include "core/conduct/check.h"

#include "core/conduct/allocation.h"
#include "core/conduct/bucket_orders.h"
#include "core/conduct/device_findings.h"
#include "core/conduct/double_mounts.h"
#include "core/conduct/duties.h"
#include "core/conduct/fault_order.h"
#include "core/conduct/local_space.h"
#include "core/conduct/meeting.h"
#include "core/conduct/reporting.h"
#include "core/conduct/scratch.h"
#include "core/conduct/watch_list.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/briefing.h"
#include "core/plan/buckets.h"
#include "core/plan/demand.h"
#include "core/plan/traces.h"
#include "core/record/check_facts.h"
#include "core/record/device_facts.h"
#include "core/record/file_system.h"
#include "core/settings/footprints.h"
#include "core/settings/size_keys.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

/// On the first finding: what is doubtful about the plan as a whole, a sentence to a line.
constexpr const char* planWarnings = "plan.warnings";

/// One node's part in one file system or disk.
struct Sharer {
    /// Indexes into the findings, and into the plan.
    std::size_t finding = 0;
    std::size_t candidate = 0;
    std::size_t node = 0;
    Amount free;
    Amount datasets;
};
/// By the identity of what they share.
using Sharers = std::map<std::string, std::vector<Sharer>>;

Amount scratchOf(const Plan& plan, const PlannedRun& run, std::span<const Sharer> members)
{
    Amount all;
    const std::span<const NamedWorkload> streams = plan.workloads[run.workload].streams();
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        const NodeSet nodes = nodesOf(plan, run, stream);
        const auto count = static_cast<std::uint64_t>(std::ranges::count_if(members, [&](const Sharer& member) {
            return member.candidate == run.candidate && std::ranges::binary_search(nodes, member.node);
        }));
        const Amount each = scratchAmount(footprintOn(streams[stream], nodes.size()));
        all += {Bytes{count * each.bytes.count}, count * each.files};
    }
    return all;
}

/// The most scratch that any one run keeps there.
Amount mostScratch(const Plan& plan, std::span<const PlannedRun> runs, std::span<const Sharer> members)
{
    Amount most;
    for (const PlannedRun& run : runs) {
        const Amount own = scratchOf(plan, run, members);
        most = {std::max(most.bytes, own.bytes), std::max(most.files, own.files)};
    }
    return most;
}

/// Most leave nothing but their datasets, and there can be a file system for each node.
std::vector<PlannedRun> withScratch(const Plan& plan, std::vector<PlannedRun> runs)
{
    std::erase_if(runs, [&](const PlannedRun& run) {
        return std::ranges::all_of(plan.workloads[run.workload].streams(), [](const NamedWorkload& stream) {
            const Amount each = scratchAmount(stream.settings.footprint(1));
            return !stream.trace && each.bytes.count == 0 && each.files == 0;
        });
    });
    return runs;
}

SizeKeys sizeKeysOf(const Plan& plan)
{
    SizeKeys keys;
    for (const NamedWorkload& workload : plan.workloads) {
        for (const NamedWorkload& stream : workload.streams()) {
            keys.add(stream.settings);
        }
    }
    return keys;
}

/// Each node has checked its own need against the free space. Nodes and candidates that share it must fit together.
void checkSharedSpace(std::span<const Sharer> members, Amount scratch, const SizeKeys& keys,
                      std::vector<Finding>& findings)
{
    Amount needed = scratch;
    Amount free{Bytes{UINT64_MAX}, UINT64_MAX};
    for (const Sharer& member : members) {
        needed += member.datasets;
        free = {std::min(free.bytes, member.free.bytes), std::min(free.files, member.free.files)};
    }
    if (needed.bytes <= free.bytes && needed.files <= free.files) {
        return;
    }
    const std::string lack = needed.bytes > free.bytes
                                 ? fmt::format("{} together, and {} is free", format(needed.bytes), format(free.bytes))
                                 : fmt::format("{} files together, and there is room for {}", needed.files, free.files);
    const bool onlyDatasets = scratch.files == 0;
    for (const Sharer& member : members) {
        if (Finding& finding = findings[member.finding]; finding.needed.count > 0 || !onlyDatasets) {
            finding.problem = fmt::format("cannot write the {} in {}: all who share this file system need {}. Lower "
                                          "{}, or run `feedgauge clean`.",
                                          onlyDatasets ? "datasets" : "workloads' files", finding.facts[fact::path],
                                          lack, onlyDatasets ? keys.text() : "the workloads' sizes");
        }
    }
}

/// `findings` are those of the candidate's nodes, of which all have passed their own checks.
void checkSharing(Cluster& cluster, const NodeSet& nodes, Cluster::Question question, std::span<Finding> findings)
{
    const Candidate& candidate = *question.candidate;
    question.request = [&](std::size_t place, std::uint64_t id) {
        return wire::Meet{id, targetOf(candidate, cluster.plan().nodes[nodes[place]]), nodes.size()};
    };
    Meeting meeting(cluster, nodes, question);
    try {
        meeting.findWhetherShared(true);
    } catch (const Cancelled&) {
        removeScratch(cluster, nodes, candidate, false, question.onProgress);
        throw;
    }
    removeScratch(cluster, nodes, candidate, false, question.onProgress);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        std::ranges::find(findings, cluster.plan().nodes[nodes[place]].host, &Finding::host)->problem =
            meeting.problems()[place];
    }
}

void foldFinding(Finding later, Finding& own)
{
    own.needed += later.needed;
    own.facts.merge(later.facts);
    own.problem = own.problem.empty() ? later.problem : own.problem;
    if (own.problem.empty() && isOnDevice(own) && own.facts[fact::deviceAccess] == fact::disposableAccess) {
        own.problem = fmt::format("cannot run a mix on {}: a disposable device holds one dataset, and each workload "
                                  "needs its own. Use a directory, or leave disposable out to only read.",
                                  own.facts[fact::path]);
    }
}

/// Adds what was found for a later stream to each node's finding. Another tenant's node may have none yet.
void foldStream(const std::vector<Finding>& later, const Sharers& laterSharers, std::vector<Finding>& findings,
                Sharers& sharers)
{
    std::vector<std::size_t> places;
    places.reserve(later.size());
    for (const Finding& finding : later) {
        const auto same = [&](const Finding& other) {
            return other.host == finding.host && other.candidate == finding.candidate;
        };
        places.push_back(static_cast<std::size_t>(std::ranges::find_if(findings, same) - findings.begin()));
        if (places.back() == findings.size()) {
            findings.push_back({.candidate = finding.candidate, .host = finding.host, .free = finding.free});
        }
        foldFinding(finding, findings[places.back()]);
    }
    for (const auto& [identity, members] : laterSharers) {
        for (Sharer member : members) {
            member.finding = places[member.finding];
            std::vector<Sharer>& known = sharers[identity];
            if (const auto own = std::ranges::find(known, member.finding, &Sharer::finding); own != known.end()) {
                own->datasets += member.datasets;
            } else {
                known.push_back(member);
            }
        }
    }
}

wire::Check checkFor(const Plan& plan, const Candidate& candidate, std::size_t node, const Duties& duties,
                     std::uint64_t id)
{
    wire::Check check{.id = id,
                      .target = targetOf(candidate, plan.nodes[node]),
                      .nodeCounts = {duties.nodeCounts.begin(), duties.nodeCounts.end()}};
    for (const auto& [workload, nodeCount] : duties.workloads) {
        const WorkloadSettings settings = settingsOn(plan.workloads[workload].streams()[candidate.stream], nodeCount);
        check.workloads.push_back({std::string(settings.kind().name), settings.texts()});
    }
    return check;
}

void checkCandidate(Cluster& cluster, std::span<const PlannedRun> runs, std::size_t index, std::size_t stream,
                    const Conduct& conduct, std::vector<Finding>& findings, Sharers& sharers)
{
    const Plan& plan = cluster.plan();
    const Candidate candidate = plan.candidates[index].forStream(stream);
    const auto byNode = dutiesByNode(plan, runs, index, stream);
    if (byNode.empty()) {
        return;
    }
    NodeSet nodes;
    NodeSet sharing;
    for (const auto& [node, duties] : byNode) {
        nodes.push_back(node);
        if (duties.needsSharedPath) {
            sharing.push_back(node);
        }
    }
    if (const std::string obstacle = obstacleToBucket(candidate); !obstacle.empty()) {
        for (const std::size_t node : nodes) {
            findings.push_back({.candidate = candidate.name, .host = plan.nodes[node].host, .problem = obstacle});
        }
        return;
    }
    const auto request = [&](std::size_t place, std::uint64_t id) {
        return checkFor(plan, candidate, nodes[place], byNode.at(nodes[place]), id);
    };
    // An agent takes up to a minute to give an endpoint up, and then says why.
    const Cluster::Question question{
        .request = request,
        .candidate = &candidate,
        .patience = candidate.bucket ? 90s : 20s,
        .onProgress = [&](const auto& /*progress*/) { announce(conduct, "Checking " + candidate.name); }};
    const auto replies = cluster.ask<wire::Checked>(nodes, question);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        const Node& node = plan.nodes[nodes[place]];
        const auto& [answer, problem] = replies[place];
        Finding finding{.candidate = candidate.name, .host = node.host, .problem = problem};
        if (answer) {
            finding.facts = answer->facts;
            finding.free = Bytes{answer->freeBytes};
            finding.needed = Bytes{answer->neededBytes + byNode.at(nodes[place]).scratch.count};
        }
        if (candidate.bucket) {
            noteCredentials(candidate, finding);
        } else if (answer) {
            sharers[answer->fileSystem].push_back({.finding = findings.size(),
                                                   .candidate = index,
                                                   .node = nodes[place],
                                                   .free = {finding.free, answer->freeFiles},
                                                   .datasets = {Bytes{answer->neededBytes}, answer->neededFiles}});
        }
        finding.facts[fact::path] = candidate.pathOn(node);
        if (answer && !candidate.disposable.empty() && !isOnDevice(finding)) {
            finding.problem = fmt::format("cannot treat {} as disposable: it is a directory, and only a block device "
                                          "can be. Give the device's path, or leave disposable out.",
                                          candidate.pathOn(node));
        }
        findings.push_back(std::move(finding));
    }
    if (const auto own = std::span(findings).last(nodes.size()); sharing.size() > 1 && problemsIn(own).empty()) {
        checkSharing(cluster, sharing, question, own);
    }
}

std::vector<std::string> sameFileSystemWarnings(std::span<const Finding> findings)
{
    struct Users {
        RunNode first;
        std::vector<std::string> candidates;
    };
    std::vector<Users> all;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Finding& finding : findings) {
        const RunNode node{.host = finding.host, .facts = finding.facts};
        if (finding.problem.empty() && !isOnDevice(finding) && !isBucketPath(node.fact(fact::path)) &&
            !fileSystemOf(node).empty()) {
            const auto [place, isNew] = places.try_emplace({node.host, fileSystemOf(node)}, all.size());
            if (isNew) {
                all.push_back({.first = node});
            }
            all[place->second].candidates.push_back(finding.candidate);
        }
    }
    NodeProblems doubts;
    for (const auto& [node, names] : all) {
        if (names.size() > 1) {
            doubts.add(node.host,
                       fmt::format("{} and {} lie on the same file system ({} at {}), so the runs would compare a "
                                   "file system with itself. Check that each candidate's storage is mounted.",
                                   join(std::span(names).first(names.size() - 1), ", "), names.back(),
                                   node.fact(fact::mountType), node.fact(fact::mountPoint)));
        }
    }
    return doubts.lines();
}

std::vector<std::string> interfaceWarnings(std::span<const Finding> findings)
{
    NodeProblems doubts;
    for (const Finding& finding : findings) {
        if (const auto missing = finding.facts.find(fact::missingInterfaces); missing != finding.facts.end()) {
            doubts.add(finding.host, fmt::format("no interface {} is up and has an address, so training would run "
                                                 "with each node at its own pace and no collective. Set interface to "
                                                 "one that `ip address` lists on every node.",
                                                 printable(missing->second)));
        }
    }
    return doubts.lines();
}

std::vector<std::string> memoryWarnings(std::span<const Finding> findings)
{
    NodeProblems doubts;
    for (const Finding& finding : findings) {
        const auto type = finding.facts.find(fact::mountType);
        if (finding.problem.empty() && type != finding.facts.end() && type->second == "tmpfs") {
            doubts.add(finding.host, fmt::format("{} lies in memory (tmpfs), so runs that read or write there will be "
                                                 "invalid as measures of storage. Check that its storage is mounted.",
                                                 finding.candidate));
        }
    }
    return doubts.lines();
}

} // namespace

NodeSet nodesUsedBy(const Plan& plan, std::span<const PlannedRun> runs)
{
    std::set<std::size_t> used;
    for (const PlannedRun& run : withoutRepeats(runs)) {
        const NodeSet nodes = nodesOf(plan, run);
        used.insert(nodes.begin(), nodes.end());
        if (const auto& part = plan.workloads[run.workload].scenario; part && part->fault && part->fault->host) {
            used.insert(*part->fault->host);
        }
    }
    return {used.begin(), used.end()};
}

std::vector<Finding> checkRuns(Cluster& cluster, std::span<const PlannedRun> runs, const Conduct& conduct)
{
    const std::vector<PlannedRun> distinct = withoutRepeats(runs);
    const DoubleMounts twice = findDoubleMounts(cluster, distinct, Writing::ByRuns);
    if (!twice.refused.empty()) {
        return twice.refused;
    }
    std::vector<Finding> findings;
    Sharers sharers;
    for (std::size_t candidate = 0; candidate < cluster.plan().candidates.size(); ++candidate) {
        checkCandidate(cluster, distinct, candidate, 0, conduct, findings, sharers);
        for (std::size_t stream = 1; stream < mostInAMix; ++stream) {
            std::vector<Finding> later;
            Sharers laterSharers;
            checkCandidate(cluster, distinct, candidate, stream, conduct, later, laterSharers);
            foldStream(later, laterSharers, findings, sharers);
        }
    }
    const std::vector<PlannedRun> scratching = withScratch(cluster.plan(), distinct);
    for (const auto& [identity, members] : sharers) {
        if (isOnDevice(findings[members.front().finding])) {
            std::vector<std::size_t> onDisk(members.size());
            std::ranges::transform(members, onDisk.begin(), &Sharer::finding);
            checkSharedDisk(onDisk, findings);
        } else {
            checkSharedSpace(members, mostScratch(cluster.plan(), scratching, members), sizeKeysOf(cluster.plan()),
                             findings);
        }
    }
    checkLocalSpace(cluster.plan(), distinct, findings);
    checkFaults(cluster, runs, findings);
    std::vector<std::string> doubts = twice.doubts;
    std::ranges::move(bucketWarnings(cluster.plan()), std::back_inserter(doubts));
    if (!doubts.empty() && !findings.empty()) {
        findings.front().facts[planWarnings] = join(doubts, "\n") + '\n';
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
    if (!findings.empty() && findings.front().facts.contains(planWarnings)) {
        for (const std::string_view line : split(findings.front().facts.at(planWarnings), '\n')) {
            if (!line.empty()) {
                warnings.emplace_back(line);
            }
        }
    }
    for (const auto& [candidate, nodes] : byCandidate) {
        if (const std::optional<std::string> doubt = missingMount(nodes)) {
            warnings.push_back(fmt::format("{}: {}", candidate, *doubt));
        }
    }
    std::ranges::move(sameFileSystemWarnings(findings), std::back_inserter(warnings));
    std::ranges::move(interfaceWarnings(findings), std::back_inserter(warnings));
    std::ranges::move(allocationWarnings(findings), std::back_inserter(warnings));
    std::ranges::move(deviceWarnings(findings), std::back_inserter(warnings));
    return warnings;
}

std::vector<Finding> checkPlan(const Plan& plan, const Conduct& conduct)
{
    Plan reached = plan;
    Cluster cluster(reached, allNodesOf(plan), conduct, randomUuid(), false, {},
                    nodesOnlyWatchedBy(plan, schedule(plan)));
    for (const std::size_t node : cluster.absent()) {
        reached.nodes[node].absent = true;
    }
    const std::vector<PlannedRun> runs = schedule(reached);
    if (runs.empty()) {
        throw Error(fmt::format("cannot check the plan: none of its runs can do without {}. Bring the nodes back, or "
                                "take them out of the plan.",
                                hostsText(plan, cluster.absent())));
    }
    std::vector<Finding> findings = checkRuns(cluster, runs, conduct);
    std::vector<std::string> warnings = unevenScales(reached);
    if (!cluster.absent().empty()) {
        warnings.push_back(fmt::format("Not reached, and so not checked: {} ({}). Runs without them do not match runs "
                                       "on all nodes.",
                                       hostsText(plan, cluster.absent()), plural(cluster.absent().size(), "node")));
    }
    std::ranges::move(traceWarnings(plan), std::back_inserter(warnings));
    std::ranges::move(memoryWarnings(findings), std::back_inserter(warnings));
    std::ranges::move(unwatchedWarnings(cluster), std::back_inserter(warnings));
    findings.front().facts[planWarnings] += join(warnings, "\n");
    return findings;
}

} // namespace fg
