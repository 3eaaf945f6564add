#include "core/conduct/take_over.h"

#include "core/conduct/agenda.h"
#include "core/conduct/describe.h"
#include "core/conduct/queue.h"
#include "core/conduct/scratch.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/fault_facts.h"
#include "core/record/job_facts.h"
#include "core/settings/footprints.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::optional<Run> heldRun(const Cluster& cluster, const StoreWriter& store)
{
    std::set<std::string> held;
    for (const std::size_t node : cluster.nodes()) {
        held.insert(cluster.greetingOf(node).standing.run);
    }
    held.erase("");
    std::vector<Run> runs = held.empty() ? std::vector<Run>() : store.runs();
    std::erase_if(runs, [&](const Run& run) {
        return !held.contains(run.uuid) || run.state == RunState::Complete || run.exclusion;
    });
    return runs.empty() ? std::nullopt : std::optional(std::move(runs.back()));
}

bool isSameRun(const Run& wanted, const Run& stored)
{
    return wanted.repeat == stored.repeat && plannedFingerprint(stored) == plannedFingerprint(wanted) &&
           wanted.lead().path == stored.lead().path && wanted.streams.size() == stored.streams.size() &&
           wanted.lead().timeline.interval == stored.lead().timeline.interval &&
           std::ranges::equal(wanted.nodes, stored.nodes, {}, &RunNode::host, &RunNode::host);
}

/// For a search, it adds the next trial's workload to the plan.
std::optional<PlannedRun> plannedAs(const Run& stored, Plan& plan, std::span<const PlannedRun> toDo,
                                    const std::filesystem::path& evaluation)
{
    std::set<std::pair<std::size_t, Scale>> searches;
    for (const PlannedRun& run : toDo) {
        const bool search = plan.workloads[run.workload].search.has_value();
        if (plan.candidates[run.candidate].name != stored.candidate ||
            (search ? !searches.emplace(run.workload, run.scale).second : run.repeat != stored.repeat)) {
            continue;
        }
        const std::optional<PlannedRun> next = Agenda(plan, {run}, evaluation).first();
        if (next && isSameRun(describeRun(plan, *next), stored)) {
            return next;
        }
    }
    return std::nullopt;
}

/// Why this node cannot hand the whole run over. Empty when it can.
std::string obstacleIn(const wire::Standing& standing, const Run& run)
{
    const auto isTime = [](Duration time) { return time >= 0ns && time < Duration::max() / 4; };
    if (standing.run != run.uuid || !standing.started || !isTime(standing.clock) || !isTime(standing.zero) ||
        !isTime(standing.orderlyEnd)) {
        return "no longer has it";
    }
    if (standing.runsFirstReport < standing.oldestReport) {
        return fmt::format("had to drop its beginning, as it keeps only {}", spell(Bytes{wire::spoolSize}));
    }
    return standing.stopped ? "was told to stop it" : "";
}

Underway underwayOn(const Cluster& cluster, const NodeSet& nodes)
{
    Underway underway{.zero = Duration::max()};
    for (const std::size_t node : nodes) {
        const auto& [facts, standing, arrived] = cluster.greetingOf(node);
        // The time that a greeting took can only make this later.
        underway.zero = std::min(underway.zero, arrived + (standing.zero - standing.clock));
        underway.orderlyEnd = std::max(underway.orderlyEnd, standing.orderlyEnd);
    }
    return underway;
}

/// A fault that nobody made would pass for a perfect failover.
bool missedOperatorsCue(const Run& run, RunTime now, const std::filesystem::path& evaluation)
{
    constexpr Duration shortestCountdown = 5s;
    const std::optional<StoredFault> fault = faultOf(run);
    if (!fault || fault->by != StoredFault::By::Operator || now + shortestCountdown < fault->at) {
        return false;
    }
    const RunTime watchedUntil = StoreReader(evaluation).pooledEnd(run.id, 0) * run.lead().timeline.interval;
    return watchedUntil <= fault->until();
}

std::string obstacleTo(const Run& run, const Cluster& cluster, const NodeSet& nodes,
                       const std::filesystem::path& evaluation)
{
    for (const std::size_t node : nodes) {
        if (const std::string obstacle = obstacleIn(cluster.greetingOf(node).standing, run); !obstacle.empty()) {
            return fmt::format("the agent on {} {}", cluster.plan().nodes[node].host, obstacle);
        }
    }
    return missedOperatorsCue(run, monotonicNow() - underwayOn(cluster, nodes).zero, evaluation)
               ? "the countdown for its fault was interrupted. If you made the fault, undo it now"
               : "";
}

void removeItsScratch(Cluster& cluster, const PlannedRun& planned, Tracker& tracker)
{
    const Plan& plan = cluster.plan();
    const std::span<const NamedWorkload> streams = plan.workloads[planned.workload].streams();
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        const WorkloadSettings& settings = streams[stream].settings;
        const NodeSet nodes = nodesOf(plan, planned, stream);
        for (const std::string& problem :
             removeScratch(cluster, nodes, plan.candidates[planned.candidate].forStream(stream),
                           usesLocalDisk(settings, settings.footprint(nodes.size())),
                           [&](const wire::Progress& /*progress*/) { tracker.tidying(); })) {
            cluster.tell("Files of the run may be left; `feedgauge clean` removes them. " + problem);
        }
    }
}

/// The plan may have been changed since the run began.
Duration beatOf(const Run& run, const Plan& plan, const std::filesystem::path& evaluation)
{
    const StoreReader store(evaluation);
    const TelemetryReader telemetry(store, run.id);
    return telemetry.nodes().empty() ? plan.probing.every : telemetry.every();
}

RunOutcome complete(Run run, const PlannedRun& planned, Cluster& cluster, StoreWriter& store, Duration every,
                    Tracker& tracker)
{
    const Plan& plan = cluster.plan();
    const Run asBegun = describeRun(plan, planned);
    for (std::size_t stream = 0; stream < run.streams.size(); ++stream) {
        run.streams[stream].timeline = asBegun.streams[stream].timeline;
    }
    run.state = RunState::Running;
    run.error.clear();
    store.beginAgain(run);
    const NodeSet nodes = nodesOf(plan, planned);
    Underway underway = underwayOn(cluster, nodes);
    underway.every = every;
    Watcher watcher(cluster, planned.candidate, nodes);
    RunOutcome outcome =
        goOnMeasuring(cluster, nodes, underway, store, run, plan.workloads[planned.workload], watcher, tracker);
    if (outcome.state == RunState::Complete && store.isBehind()) {
        outcome = {.state = RunState::Failed, .error = nonsenseFromAgent("less of the run than it had sent before")};
    }
    store.endRun(outcome.state, outcome.error);
    outcome.label = labelOf(plan, planned);
    removeItsScratch(cluster, planned, tracker);
    return outcome;
}

} // namespace

std::optional<RunOutcome> takeOver(Cluster& cluster, Plan& plan, std::span<const PlannedRun> toDo, StoreWriter& store,
                                   const std::filesystem::path& evaluation, Tracker& tracker)
{
    const std::optional<Run> run = heldRun(cluster, store);
    if (!run) {
        cluster.takeOver("");
        return std::nullopt;
    }
    const std::ptrdiff_t workloads = std::ssize(plan.workloads);
    const std::optional<PlannedRun> planned = plannedAs(*run, plan, toDo, evaluation);
    const std::string obstacle = planned ? obstacleTo(*run, cluster, nodesOf(plan, *planned), evaluation)
                                         : "the plan no longer asks for it on these nodes";
    cluster.takeOver(obstacle.empty() ? run->uuid : "");
    std::optional<RunOutcome> outcome;
    if (planned && obstacle.empty()) {
        cluster.tell(fmt::format("Taking over run {}, which the agents went on with.", run->id));
        tracker.nextRun(labelOf(plan, *planned), timeNeeded(plan, {&*planned, 1}), toDo.size(), timeNeeded(plan, toDo));
        outcome = complete(*run, *planned, cluster, store, beatOf(*run, plan, evaluation), tracker);
    } else {
        cluster.tell(fmt::format("Run {} cannot be taken over: {}. What it had measured is kept.", run->id, obstacle));
    }
    plan.workloads.erase(plan.workloads.begin() + workloads, plan.workloads.end());
    return outcome;
}

} // namespace fg
