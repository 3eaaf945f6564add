#include "core/conduct/one_run.h"

#include "core/conduct/coupling.h"
#include "core/conduct/measuring.h"
#include "core/conduct/meeting.h"
#include "core/conduct/mounts.h"
#include "core/conduct/run_fingerprint.h"
#include "core/conduct/scratch.h"
#include "core/conduct/scripts.h"
#include "core/measure/hash.h"
#include "core/measure/random.h"
#include "core/measure/text.h"
#include "core/plan/traces.h"
#include "core/record/data_facts.h"
#include "core/record/flush.h"
#include "core/record/job_facts.h"
#include "core/record/mixes.h"
#include "core/record/scenario_facts.h"
#include "core/settings/command.h"
#include "core/settings/footprints.h"
#include "core/settings/rounds.h"

#include <fmt/core.h>

#include <array>
#include <ctime>

namespace fg {
namespace {

std::string utcNow()
{
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

/// Never from the candidate, so that all candidates get the same requests; never from a name, which may change;
/// never from whether the nodes meet, which is not known yet.
std::uint64_t seedOf(const std::string& evaluation, const std::string& fingerprint, const Run& run)
{
    return hash64(fmt::format("{} {} {} {}", evaluation, fingerprint, run.nodes.size(), run.repeat));
}

void prepareNodes(Cluster& cluster, const NodeSet& nodes, const PlannedRun& planned, std::uint32_t index,
                  std::uint64_t seed, Run& run, Tracker& tracker, NodeProblems& problems)
{
    const Candidate candidate = cluster.plan().candidates[planned.candidate].forStream(index);
    const NamedWorkload& workload = cluster.plan().workloads[planned.workload].streams()[index];
    if (workload.trace) {
        sendScripts(cluster, nodes, candidate, workload, tracker, problems);
        if (!problems.empty()) {
            return;
        }
    }
    const WorkloadSettings settings = settingsOn(workload, nodes.size());
    const Stream& stream = run.streams[index];
    const auto request = [&](std::size_t place, std::uint64_t id) {
        return wire::Prepare{.id = id,
                             .target = targetOf(candidate, cluster.plan().nodes[nodes[place]]),
                             .workload = {stream.kind, workload.trace ? settings.texts() : stream.settings},
                             .seed = deriveSeed(seed, place),
                             .interval = stream.timeline.interval,
                             .allowance = allowanceFor(settings, stream.timeline.interval),
                             .node = place,
                             .nodes = nodes.size(),
                             .jobSeed = deriveSeed(seed, mostNodes)};
    };
    Meeting meeting(
        cluster, nodes,
        {.request = request, .candidate = &candidate, .patience = 2min, .onProgress = [&](const auto& progress) {
             tracker.preparing(progress);
         }});
    if (const Footprint footprint = settings.footprint(nodes.size());
        nodes.size() > 1 && nodesMeet(settings, footprint)) {
        meeting.findWhetherShared(needsSharedPath(footprint));
    }
    if (nodes.size() > 1 && settings.isOn("staging")) {
        meeting.align();
    }
    if (isCommand(settings)) {
        meeting.introduce();
    }
    const std::vector<wire::Ready> answers = meeting.awaitReady();
    const std::vector<std::size_t> own = nodesOfStream(run, index);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        RunNode& node = run.nodes[own[place]];
        problems.add(node.host, meeting.problems()[place]);
        Facts facts = answers.empty() ? Facts{} : answers[place].facts;
        facts.merge(Facts(cluster.factsOf(nodes[place])));
        // These are the workbench's findings, which no agent may supply.
        std::erase_if(facts, [](const auto& entry) {
            return entry.first.starts_with(fact::steadyPrefix) || entry.first.starts_with(fact::flushPrefix) ||
                   entry.first.starts_with(fact::scenarioPrefix) || entry.first.starts_with(fact::jobPrefix);
        });
        node.facts.merge(factsOfStream(index, facts));
    }
}

std::vector<ClockOffset> alignClocks(Cluster& cluster, const NodeSet& nodes, Run& run, NodeProblems& problems)
{
    std::vector<ClockOffset> clocks = measureClocks(cluster, nodes);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        run.nodes[place].facts[fact::clockUncertainty] = std::to_string(clocks[place].roundTrip.count() / 2);
        if (const std::string* loss = cluster.lossOf(nodes[place])) {
            problems.add(run.nodes[place].host, *loss);
        }
    }
    return clocks;
}

RunOutcome prepareAndMeasure(Cluster& cluster, const PlannedRun& planned, std::span<const Finding> checked,
                             StoreWriter& store, Tracker& tracker)
{
    const Plan& plan = cluster.plan();
    const NodeSet nodes = nodesOf(plan, planned);
    Run run = describeRun(plan, planned);
    NodeProblems problems;
    Watcher watcher(cluster, planned.candidate, nodes);
    watcher.getReady();
    const std::uint64_t seed = seedOf(store.uuid(), fingerprintAlone(plan, planned), run);
    for (std::uint32_t stream = 0; stream < run.streams.size() && problems.empty(); ++stream) {
        const WorkloadSettings& settings = plan.workloads[planned.workload].streams()[stream].settings;
        const NodeSet own = nodesOf(plan, planned, stream);
        requireSameMounts(cluster, own, plan.candidates[planned.candidate].forStream(stream),
                          usesLocalDisk(settings, settings.footprint(own.size())), checked, tracker, problems);
        if (problems.empty()) {
            prepareNodes(cluster, own, planned, stream, seed + stream, run, tracker, problems);
        }
    }
    linkNodes(cluster, planned, run, tracker, problems);
    if (problems.empty()) {
        watcher.measureClocks();
    }
    const std::vector<ClockOffset> clocks =
        problems.empty() ? alignClocks(cluster, nodes, run, problems) : std::vector<ClockOffset>{};
    if (!problems.empty()) {
        watcher.callOff();
        return {.state = RunState::Failed, .error = problems.text()};
    }

    run.uuid = randomUuid();
    run.startedAt = utcNow();
    run.id = store.beginRun(run);
    RunOutcome outcome =
        measure(cluster, nodes, clocks, store, run, plan.workloads[planned.workload], watcher, tracker);
    store.endRun(outcome.state, outcome.error);
    return outcome;
}

std::vector<std::string> tidy(Cluster& cluster, const PlannedRun& planned, Tracker& tracker)
{
    const Plan& plan = cluster.plan();
    const std::span<const NamedWorkload> streams = plan.workloads[planned.workload].streams();
    std::vector<std::string> problems;
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        const WorkloadSettings& settings = streams[stream].settings;
        const NodeSet nodes = nodesOf(plan, planned, stream);
        const Footprint footprint = footprintOn(streams[stream], nodes.size());
        const bool localDisks = usesLocalDisk(settings, footprint);
        // The next run waits only for its own streams to wind down, so this waits for the others.
        if (stream > 0 || localDisks || hasScratchOnCandidate(footprint) || footprint.sharing != Sharing::None) {
            std::ranges::move(removeScratch(cluster, nodes, plan.candidates[planned.candidate].forStream(stream),
                                            localDisks, [&](const wire::Progress& /*progress*/) { tracker.tidying(); }),
                              std::back_inserter(problems));
        }
    }
    return problems;
}

} // namespace

RunOutcome conductRun(Cluster& cluster, const PlannedRun& planned, std::span<const Finding> checked, StoreWriter& store,
                      Tracker& tracker)
{
    RunOutcome outcome;
    try {
        outcome = prepareAndMeasure(cluster, planned, checked, store, tracker);
    } catch (const Cancelled&) {
        tidy(cluster, planned, tracker);
        throw;
    }
    if (const std::vector<std::string> problems = tidy(cluster, planned, tracker); !problems.empty()) {
        outcome.error += fmt::format("{}Files of the run may be left; `feedgauge clean` removes them.\n{}",
                                     outcome.error.empty() ? "" : "\n", join(problems, "\n"));
    }
    return outcome;
}

} // namespace fg
