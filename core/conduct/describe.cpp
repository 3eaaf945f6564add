#include "core/conduct/describe.h"

#include "core/measure/text.h"
#include "core/plan/buckets.h"
#include "core/record/absence_facts.h"
#include "core/record/mixes.h"
#include "core/record/scales.h"
#include "core/record/scenario_facts.h"
#include "core/settings/rounds.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// The most that any of these scales lacks on the candidate.
std::size_t nodesLacking(const Plan& plan, std::span<const Scale> scales, std::size_t candidate)
{
    Plan whole{.nodes = plan.nodes, .candidates = plan.candidates};
    for (Node& node : whole.nodes) {
        node.absent = false;
    }
    std::size_t most = 0;
    for (const Scale scale : scales) {
        most = std::max(most, whole.nodesAt(scale, candidate).size() - plan.nodesAt(scale, candidate).size());
    }
    return most;
}

/// What holds for every node and stream.
Facts commonFacts(const Plan& plan, const PlannedRun& planned)
{
    using enum Scale::Kind;
    std::vector<std::string> same;
    std::vector<Scale> standsFor{planned.scale};
    for (const Scale::Kind kind : {Node, Rack, Slice}) {
        if (planned.scale.kind != Each &&
            plan.nodesAt({kind}, planned.candidate) == plan.nodesAt(planned.scale, planned.candidate)) {
            same.push_back(nameOf(Scale{kind}));
            standsFor.push_back({kind});
        }
    }
    Facts facts{{fact::scales, join(same, " ")}};
    if (const std::size_t lacking = planned.scale.kind == Each ? 0 : nodesLacking(plan, standsFor, planned.candidate);
        lacking > 0) {
        facts[fact::nodesLeftOut] = std::to_string(lacking);
    }
    if (const std::optional<ScenarioPart>& part = plan.workloads[planned.workload].scenario) {
        constexpr std::array parts{fact::partAlone, fact::partBeside, fact::partFailure};
        facts[fact::scenarioName] = part->name;
        facts[fact::scenarioPart] = parts.at(static_cast<std::size_t>(part->kind));
        facts[fact::scenarioWorkload] = part->workload;
        if (!part->beside.empty()) {
            facts[fact::scenarioBeside] = part->beside;
        }
    }
    return facts;
}

std::vector<RunNode> describeNodes(const Plan& plan, const PlannedRun& planned, std::size_t streams)
{
    const std::vector<std::size_t> all = nodesOf(plan, planned);
    const Facts common = commonFacts(plan, planned);
    const Facts idle{{fact::scenarioIdle, "true"}};
    std::vector<RunNode> nodes;
    nodes.reserve(all.size());
    for (const std::size_t node : all) {
        nodes.push_back({plan.nodes[node].host, plan.nodes[node].rack});
    }
    for (std::uint32_t stream = 0; stream < streams; ++stream) {
        const std::vector<std::size_t> own = nodesOf(plan, planned, stream);
        for (std::size_t place = 0; place < all.size(); ++place) {
            nodes[place].facts.merge(
                factsOfStream(stream, std::ranges::binary_search(own, all[place]) ? common : idle));
        }
    }
    return nodes;
}

} // namespace

Run describeRun(const Plan& plan, const PlannedRun& planned)
{
    const NamedWorkload& workload = plan.workloads[planned.workload];
    Run run{.candidate = plan.candidates[planned.candidate].name,
            .scale = std::string(nameOf(planned.scale)),
            .repeat = planned.repeat,
            .fingerprint = workload.fingerprint()};
    for (const NamedWorkload& stream : workload.streams()) {
        const WorkloadSettings& settings = stream.settings;
        run.streams.push_back(
            {.workload = stream.name,
             .kind = std::string(settings.kind().name),
             .settings = settings.texts(),
             .governingMetric = settings.kind().governingMetric(settings),
             .path = storedPathOf(plan.candidates[planned.candidate]),
             .timeline = {longestWarmup(settings, plan.interval), settings.time("duration"), plan.interval}});
    }
    if (!workload.sweptKey.empty()) {
        run.sweep = {workload.sweepName, workload.sweptKey};
    }
    run.nodes = describeNodes(plan, planned, run.streams.size());
    return run;
}

} // namespace fg
