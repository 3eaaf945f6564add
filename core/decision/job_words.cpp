#include "core/decision/job_topic.h"
#include "core/decision/names_where.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/measured_stall.h"
#include "core/record/remote_mount.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Part = JobNodeFigures::Part;

std::string mountOf(const WatchedJob& job)
{
    const std::string type = job.run.nodes.front().fact(fact::mountType);
    return type.empty() ? "The path" : fmt::format("The path ({})", type);
}

std::string sourceText(const WatchedJob& job)
{
    switch (job.profile.source) {
    case TrafficSource::Drives:
        return mountOf(job) + " has no counters of its own, so these are those of the drives beneath it. Compression, "
                              "mirroring and the file system's cache make them differ from what the job asked for.";
    case TrafficSource::Network:
        return mountOf(job) + " has no counters, so these are estimates from the network: reading is what a node "
                              "received less what it sent, and writing the reverse. That leaves collectives out, but "
                              "includes other traffic, and a read and a write at the same time cancel.";
    default:
        return "These are the counters of the path's whole device or mount, so they include others' use of it on these "
               "nodes. They lie below the page cache, and show requests as the kernel merged or split them.";
    }
}

void addNodeLimits(const WatchedJob& job, std::vector<std::string>& limits)
{
    const auto unseen = namesWhere(job.profile.nodes, &JobNodeFigures::host,
                                   [](const auto& node) { return node.part == Part::Unseen; });
    if (!unseen.empty()) {
        limits.push_back(fmt::format("The sums leave out {}, with no counters for most of the time.", listed(unseen)));
    }
    const auto twins =
        namesWhere(job.profile.nodes, &JobNodeFigures::host, [](const auto& node) { return node.part == Part::Twin; });
    if (!twins.empty()) {
        limits.push_back(
            fmt::format("Some nodes run on one machine and read the same counters, which are counted once. "
                        "So {} cannot be told from the others, as readers or as writers.",
                        listed(twins)));
    }
    std::map<std::string, std::vector<std::string>> troubled;
    for (std::size_t node = 0; node < job.troubles.size(); ++node) {
        if (!job.troubles[node].empty()) {
            troubled[job.troubles[node]].push_back(job.run.nodes[node].host);
        }
    }
    for (const auto& [trouble, hosts] : troubled) {
        limits.push_back(fmt::format("{}: {}", listed(hosts), sentence(trouble)));
    }
}

} // namespace

FittedWorkload workloadFittedTo(const WatchedJob& job)
{
    return fitWorkload(job.profile, fmt::format("{}, fitted to run {}", job.run.lead().workload, job.run.id));
}

std::string jobTitleOf(const Run& run)
{
    return fmt::format("Run {} · {} on {}{} · {}", run.id, run.lead().workload, run.candidate,
                       run.simulated() ? " (simulated)" : "",
                       plural(run.nodes.size(), isProfilerRun(run) ? "imported trace" : "node"));
}

std::string whyNoProfile(const WatchedJob& job)
{
    const JobProfile& profile = job.profile;
    if (profile.hasFigures()) {
        return "";
    }
    if (job.isSlim) {
        return "A slim copy keeps no telemetry over time, so it gives no profile. Open the full evaluation.";
    }
    if (job.run.state == RunState::Running && (profile.steps < 3 || profile.isIdle)) {
        return "Nothing has been seen of the job yet.";
    }
    if (profile.steps == 0) {
        return "It ended before any node had reported a whole beat. Watch for longer.";
    }
    if (profile.isIdle) {
        return "Next to nothing was read from the storage or written to it. The job did not run, uses another path, or "
               "found all its data in the page cache. Start watching before the job starts.";
    }
    if (std::ranges::all_of(profile.nodes, [](const auto& node) { return node.source == TrafficSource::None; })) {
        return fmt::format(
            "{} has no counters{}, so what the job read and wrote is unknown. Name a path on the disk or "
            "mount that holds its data, or list its servers as storage nodes and see their telemetry.",
            mountOf(job),
            isRemoteMount(job.run.nodes.front().fact(fact::mountType)) ? ", and next to nothing crossed the network"
                                                                       : "");
    }
    return "The nodes' counters are missing for most of the time. See the run's telemetry for the reason.";
}

std::vector<std::string> limitsOf(const WatchedJob& job)
{
    const JobProfile& profile = job.profile;
    std::vector<std::string> limits;
    if (job.run.state == RunState::Failed || job.run.state == RunState::Interrupted) {
        limits.push_back(job.run.error.empty() ? "The watching was interrupted."
                                               : "The watching failed. " + job.run.error);
    }
    if (job.run.exclusion) {
        limits.push_back("It is excluded: " + sentence(*job.run.exclusion));
    }
    if (!profile.hasFigures()) {
        return limits;
    }
    limits.push_back(sourceText(job));
    addNodeLimits(job, limits);
    if (profile.gaps > 0) {
        limits.push_back(fmt::format("{} of {} are gaps, and what moved in them is not counted.", profile.gaps,
                                     plural(profile.steps, "step")));
    }
    limits.emplace_back("They show what the job got. If it waited for this storage, it wants more.");
    return limits;
}

std::string workingSetText(const JobProfile& profile)
{
    const WorkingSet& set = profile.workingSet;
    if (!set.most) {
        return "The job read next to nothing from the storage.";
    }
    const std::string most = format(*set.most, Unit::Size);
    if (set.isKnown) {
        return "The page caches grew by what was read, so nothing was read twice, and the reading then ended. What "
               "they "
               "held before is not in it.";
    }
    if (set.least) {
        return fmt::format("The page caches grew by what was read, so no node read anything twice. But {}.",
                           *set.least < *set.most ? "nodes may have read the same files, and together they read " + most
                                                  : "the reading had not ended");
    }
    return fmt::format(
        "Counters cannot tell a second read from a first, and the page caches did not keep what was read. "
        "While it was watched, the job touched at most {}: {}.",
        most, *set.most < profile.read.bytes ? "what the file system held, and what was written" : "all that it read");
}

} // namespace fg
