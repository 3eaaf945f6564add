#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "core/plan/schedule.h"

namespace fg {
namespace {

Json sweepJson(const NamedWorkload& workload)
{
    if (workload.sweptKey.empty()) {
        return {};
    }
    return {{"name", workload.sweepName}, {"key", workload.sweptKey}, {"value", workload.sweptValue()}};
}

} // namespace

std::string planJson(const Plan& plan)
{
    const std::vector<PlannedRun> runs = schedule(plan);
    const auto nodeJson = [](const Node& node) {
        return Json{{"host", node.host}, {"rack", textOrNull(node.rack)}, {"role", nameOf(node.role)}};
    };
    const auto workloadJson = [](const NamedWorkload& workload) {
        return Json{{"name", workload.name},
                    {"kind", workload.settings.kind().name},
                    {"settings", workload.settings.texts()},
                    {"sweep", sweepJson(workload)}};
    };
    const auto candidateJson = [](const Candidate& each) {
        return Json{{"name", each.name}, {"path", each.path}, {"disposable", each.disposable}};
    };
    const auto plannedJson = [&](const PlannedRun& run) {
        return Json{{"candidate", plan.candidates[run.candidate].name},
                    {"workload", plan.workloads[run.workload].name},
                    {"scale", nameOf(run.scale)},
                    {"repeat", run.repeat},
                    {"node_count", plan.nodesAt(run.scale).size()},
                    {"fingerprint", plan.workloads[run.workload].settings.fingerprint()},
                    {"seconds", toSeconds(timeNeeded(plan, {&run, 1}))}};
    };
    const SpaceNeeded space = spaceNeeded(plan);
    return print({{"title", plan.title},
                  {"nodes", listOf(plan.nodes, nodeJson)},
                  {"candidates", listOf(plan.candidates, candidateJson)},
                  {"workloads", listOf(plan.workloads, workloadJson)},
                  {"runs", listOf(runs, plannedJson)},
                  {"seconds", toSeconds(timeNeeded(plan, runs))},
                  {"bytes_per_node", space.perNode.count},
                  {"bytes_per_candidate", space.total.count}});
}

} // namespace fg
