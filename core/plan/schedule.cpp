#include "core/plan/schedule.h"

#include "core/plan/buckets.h"
#include "core/plan/demand.h"
#include "core/plan/search.h"
#include "core/plan/traces.h"
#include "core/settings/rounds.h"

#include <algorithm>

namespace fg {

namespace {

/// How many workloads take turns, from this one on: a list of engines, both halves of a scenario, or else itself.
std::size_t partnersFrom(const Plan& plan, std::size_t workload)
{
    if (const std::span rest = std::span(plan.workloads).subspan(workload); rest.front().sweptKey == "engine") {
        const auto inList = [&](const NamedWorkload& other) { return other.sweepName == rest.front().sweepName; };
        return std::ranges::find_if_not(rest, inList) - rest.begin();
    }
    const auto isHalf = [&](std::size_t index, ScenarioPart::Kind kind) {
        if (index >= plan.workloads.size()) {
            return false;
        }
        const std::optional<ScenarioPart>& part = plan.workloads[index].scenario;
        return part && part->kind == kind;
    };
    return isHalf(workload, ScenarioPart::Kind::Alone) && isHalf(workload + 1, ScenarioPart::Kind::Beside) ? 2 : 1;
}

/// One run of each candidate that can run any of the partners. At the scale Each there is such a round for every node.
std::vector<std::vector<PlannedRun>> roundsOf(const Plan& plan, std::size_t workload, Scale scale)
{
    const std::size_t end = workload + partnersFrom(plan, workload);
    const auto canRunAny = [&](PlannedRun run) {
        while (run.workload < end && !canRun(plan, run)) {
            ++run.workload;
        }
        return run.workload < end;
    };
    std::vector<std::vector<PlannedRun>> rounds;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        const auto nodes = scale.kind == Scale::Kind::Each ? plan.clientsOf(candidate) : std::vector<std::size_t>{0};
        rounds.resize(std::max(rounds.size(), nodes.size()));
        for (std::size_t round = 0; round < nodes.size(); ++round) {
            if (const PlannedRun run{candidate, workload, scale, 1, nodes[round]}; canRunAny(run)) {
                rounds[round].push_back(run);
            }
        }
    }
    return rounds;
}

void addRound(std::span<const PlannedRun> round, int repeat, std::size_t partners, bool backwards,
              std::vector<PlannedRun>& runs)
{
    for (std::size_t turn = 0; turn < round.size(); ++turn) {
        for (std::size_t partner = 0; partner < partners; ++partner) {
            PlannedRun& run = runs.emplace_back(round[backwards ? round.size() - 1 - turn : turn]);
            run.workload += repeat % 2 == 0 ? partners - 1 - partner : partner;
            run.repeat = repeat;
        }
    }
}

/// What one run keeps beside the datasets, on each of the plan's nodes.
std::vector<Bytes> scratchByNode(const Plan& plan, const PlannedRun& run)
{
    std::vector<Bytes> scratch(plan.nodes.size());
    const std::span<const NamedWorkload> streams = plan.workloads[run.workload].streams();
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        const std::vector<std::size_t> nodes = nodesOf(plan, run, stream);
        const Bytes each = footprintOn(streams[stream], nodes.size()).bytes;
        for (const std::size_t node : nodes) {
            scratch[node] += each;
        }
    }
    return scratch;
}

} // namespace

std::vector<PlannedRun> schedule(const Plan& plan)
{
    std::vector<PlannedRun> runs;
    // The order flips with every round, not with the repeat's number: an odd number of repeats would otherwise let
    // the first candidate lead in most rounds of the plan.
    bool backwards = false;
    for (std::size_t workload = 0; workload < plan.workloads.size(); workload += partnersFrom(plan, workload)) {
        const auto repeats = static_cast<int>(runsEach(plan, plan.workloads[workload]));
        for (const Scale scale : scalesOf(plan, plan.workloads[workload])) {
            const auto rounds = roundsOf(plan, workload, scale);
            for (int repeat = 1; repeat <= repeats; ++repeat) {
                for (const std::vector<PlannedRun>& round : rounds) {
                    addRound(round, repeat, partnersFrom(plan, workload), backwards, runs);
                    backwards = !backwards;
                }
                // Or one candidate would lead on the same node in every repeat.
                backwards = backwards != (rounds.size() % 2 == 0);
            }
        }
    }
    std::erase_if(runs, [&](const PlannedRun& run) { return leavesOut(plan, run.candidate, run.workload); });
    return runs;
}

std::size_t runCount(const Plan& plan)
{
    std::vector<std::size_t> clients(plan.candidates.size());
    for (std::size_t candidate = 0; candidate < clients.size(); ++candidate) {
        clients[candidate] = plan.clientsOf(candidate).size();
    }
    std::size_t runs = 0;
    for (std::size_t index = 0; index < plan.workloads.size(); ++index) {
        const NamedWorkload& workload = plan.workloads[index];
        const std::size_t repeats = runsEach(plan, workload);
        for (const Scale scale : scalesOf(plan, workload)) {
            for (std::size_t candidate = 0; candidate < clients.size(); ++candidate) {
                const std::size_t count = clients[candidate];
                const std::size_t turns = scale.kind == Scale::Kind::Each ? count : 1;
                runs += scale.count <= count && !leavesOut(plan, candidate, index) ? turns * repeats : 0;
            }
        }
    }
    return runs;
}

std::vector<Scale> scalesOf(const Plan& plan, const NamedWorkload& workload)
{
    if (workload.scale) {
        return {*workload.scale};
    }
    std::vector<Scale> scales = plan.scales;
    if (workload.scenario || workload.search || !workload.members.empty() || !workload.sweptKey.empty()) {
        std::erase(scales, Scale{Scale::Kind::Each});
    }
    return scales;
}

bool canRun(const Plan& plan, const PlannedRun& run)
{
    if (leavesOut(plan, run.candidate, run.workload)) {
        return false;
    }
    if (run.scale.kind == Scale::Kind::Each) {
        return !plan.nodes[run.node].absent;
    }
    const std::optional<ScenarioPart>& part = plan.workloads[run.workload].scenario;
    if (part && part->fault && part->fault->host && plan.nodes[*part->fault->host].absent) {
        return false;
    }
    return !nodesOf(plan, run, 0).empty() && (!part || !nodesOf(plan, run, 1).empty());
}

std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run, std::size_t stream)
{
    if (run.scale.kind == Scale::Kind::Each) {
        return {run.node};
    }
    std::vector<std::size_t> nodes = plan.nodesAt(run.scale, run.candidate);
    if (const auto& scenario = plan.workloads[run.workload].scenario; scenario && !scenario->besideNodes.empty()) {
        std::erase_if(nodes, [&](std::size_t node) {
            return std::ranges::binary_search(scenario->besideNodes, node) == (stream == 0);
        });
    }
    return nodes;
}

std::vector<std::size_t> nodesOf(const Plan& plan, const PlannedRun& run)
{
    // Another tenant has just the nodes that the first stream leaves.
    const std::optional<ScenarioPart>& part = plan.workloads[run.workload].scenario;
    return part && part->kind == ScenarioPart::Kind::Beside ? plan.nodesAt(run.scale, run.candidate)
                                                            : nodesOf(plan, run, 0);
}

Duration timeNeeded(const Plan& plan, std::span<const PlannedRun> runs)
{
    Duration total{};
    for (const PlannedRun& run : runs) {
        const WorkloadSettings& settings = plan.workloads.at(run.workload).settings;
        total += longestWarmup(settings, plan.interval) + settings.time("duration");
    }
    return total;
}

SpaceNeeded spaceNeeded(const Plan& plan)
{
    SpaceNeeded space;
    for (const std::vector<PlannedRun>& runs : runsByCandidate(plan)) {
        const std::vector<Bytes> datasets = datasetsByNode(plan, runs);
        ManyBytes mostScratch = 0;
        for (const PlannedRun& run : runs) {
            const std::vector<Bytes> scratch = scratchByNode(plan, run);
            mostScratch = std::max(mostScratch, sumOf(scratch));
            for (std::size_t node = 0; node < scratch.size(); ++node) {
                space.perNode = std::max(space.perNode, Bytes{datasets[node].count + scratch[node].count});
            }
        }
        space.total = std::max(space.total, saturated(sumOf(datasets) + mostScratch));
    }
    return space;
}

} // namespace fg
