#include "core/analysis/bucket_traffic.h"
#include "core/analysis/caveats/company.h"
#include "core/analysis/imports.h"
#include "core/analysis/participants.h"
#include "core/measure/text.h"
#include "core/record/file_system.h"
#include "core/record/path_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::caveat {
namespace {

/// Calls `tell` with each node that both runs had, until it gives something to say.
template <class Tell>
std::optional<std::string> onCommonNodes(const Run& run, const Run& other, Tell tell)
{
    std::map<std::string_view, const RunNode*> theirs;
    for (const RunNode& node : other.nodes) {
        theirs[node.host] = &node;
    }
    for (const RunNode& node : run.nodes) {
        const auto same = theirs.find(node.host);
        if (std::optional<std::string> said = same == theirs.end() ? std::nullopt : tell(node, *same->second)) {
            return said;
        }
    }
    return std::nullopt;
}

std::vector<const Run*> rivalsOf(const Run& run, const MatchedSet& set)
{
    std::vector<const Run*> rivals;
    for (const Entry& entry : set.entries) {
        if (entry.candidate != run.candidate && entry.counts() && !isImported(entry)) {
            rivals.push_back(entry.runs.front());
        }
    }
    return rivals;
}

/// The sizes of memory and of some file systems move a little by themselves.
bool sizesDiffer(const RunNode& one, const RunNode& other, std::string_view name)
{
    const std::optional<double> own = one.number(name);
    const std::optional<double> theirs = other.number(name);
    return own && theirs && std::abs(*own - *theirs) > 0.05 * std::max(*own, *theirs);
}

bool bothSayOtherwise(const RunNode& one, const RunNode& other, std::string_view name)
{
    return one.facts.contains(name) && other.facts.contains(name) && one.fact(name) != other.fact(name);
}

bool agreeOn(const RunNode& one, const RunNode& other, std::string_view name)
{
    return !one.fact(name).empty() && one.fact(name) == other.fact(name);
}

/// Of one node. A loan may be mounted just where the last one was, so the mount point alone proves nothing.
bool hasSameMount(const RunNode& one, const RunNode& other)
{
    if (one.facts.contains(fact::deviceName)) {
        return agreeOn(one, other, fact::deviceSerial);
    }
    return agreeOn(one, other, fact::mountType) && agreeOn(one, other, fact::mountSource) &&
           fileSystemOf(one) == fileSystemOf(other) && !sizesDiffer(one, other, fact::totalBytes) &&
           !bothSayOtherwise(one, other, fact::pathSerials);
}

std::optional<std::string> commonStorage(const RunNode& one, const RunNode& other)
{
    if (!agreeOn(one, other, fact::pathIdentity) && !(one.host == other.host && hasSameMount(one, other))) {
        return std::nullopt;
    }
    if (one.facts.contains(fact::deviceName)) {
        return fmt::format("device ({} on {})", one.fact(fact::deviceName), one.host);
    }
    return fmt::format("file system ({} at {} on {})", one.fact(fact::mountType), one.fact(fact::mountPoint), one.host);
}

std::optional<std::string> changesOf(const RunNode& one, const RunNode& other)
{
    std::vector<std::string> changed;
    if (bothSayOtherwise(one, other, fact::kernel)) {
        changed.push_back(fmt::format("kernel {}, not {}", one.fact(fact::kernel), other.fact(fact::kernel)));
    }
    if (bothSayOtherwise(one, other, fact::cpus)) {
        changed.push_back(fmt::format("{} CPUs, not {}", one.fact(fact::cpus), other.fact(fact::cpus)));
    }
    if (sizesDiffer(one, other, fact::memoryBytes)) {
        changed.emplace_back("another amount of memory");
    }
    return changed.empty() ? std::nullopt : std::optional(fmt::format("{} had {}", one.host, join(changed, "; ")));
}

/// The first of its nodes that the other run lacked.
std::string hostApart(const Run& run, const Run& other)
{
    std::vector<std::string> apart;
    std::ranges::set_difference(run.hosts(), other.hosts(), std::back_inserter(apart));
    return apart.front();
}

} // namespace

std::optional<std::string> sameStorage(const Run& run, const MatchedSet& set)
{
    for (const Run* rival : usesNullEngine(run) ? std::vector<const Run*>() : rivalsOf(run, set)) {
        // Two stores may well have buckets of one name.
        if (isInBucket(run) || isInBucket(*rival)) {
            if (run.lead().path != rival->lead().path) {
                continue;
            }
            return fmt::format("It has the same bucket and endpoints as {}, so that storage is compared with itself. "
                               "Check each candidate's endpoint.",
                               rival->candidate);
        }
        const std::optional<std::string> atFirst = commonStorage(run.nodes.front(), rival->nodes.front());
        if (const std::optional<std::string> storage = atFirst ? atFirst : onCommonNodes(run, *rival, commonStorage)) {
            return fmt::format("It lies on the same {} as {}, so that storage is compared with itself. Check that each "
                               "candidate's storage is mounted at its path.",
                               *storage, rival->candidate);
        }
    }
    return std::nullopt;
}

std::optional<std::string> differentClients(const Run& run, const MatchedSet& set)
{
    for (const Run* rival : rivalsOf(run, set)) {
        if (onOtherClients(run, *rival)) {
            return fmt::format(
                "It ran on other clients than {} ({}, not {}), so a difference may lie in the clients or "
                "their network. Run both from the same nodes.",
                rival->candidate, hostApart(run, *rival), hostApart(*rival, run));
        }
        if (const std::optional<std::string> changes = onCommonNodes(run, *rival, changesOf)) {
            return fmt::format("Its clients were not as they were for {} ({}), so a difference may lie in them. Run "
                               "both again on the nodes as they are now.",
                               rival->candidate, *changes);
        }
    }
    return std::nullopt;
}

} // namespace fg::caveat
