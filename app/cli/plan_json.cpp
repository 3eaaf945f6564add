#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "core/plan/schedule.h"
#include "core/plan/search.h"
#include "core/plan/terms.h"
#include "core/terms/identity.h"

namespace fg {
namespace {

Json sweepJson(const NamedWorkload& workload)
{
    if (workload.sweptKey.empty()) {
        return {};
    }
    return {{"name", workload.sweepName}, {"key", workload.sweptKey}, {"value", workload.sweptValue()}};
}

Json memberJson(const NamedWorkload& member)
{
    return {{"name", member.name}, {"kind", member.settings.kind().name}, {"settings", member.settings.texts()}};
}

Json searchJson(const Plan& plan, const NamedWorkload& workload)
{
    if (!workload.search) {
        return {};
    }
    const Bisection search = bisectionOf(plan, workload);
    return {{"busy_percent", search.target}, {"most", search.most}, {"trials", runsEach(plan, workload)}};
}

Json requirementJson(const Term* term)
{
    return {{"name", titleOf(*term)},
            {"workload", term->text("workload")},
            {"scale", textOrNull(term->text("scale"))},
            {"metric", term->text("metric")},
            {"of", term->text("of")},
            {"at_most", orNull(term->number("at_most"))},
            {"at_least", orNull(term->number("at_least"))}};
}

} // namespace

std::string planJson(const Plan& plan)
{
    const std::vector<PlannedRun> runs = schedule(plan);
    const auto nodeJson = [](const Node& node) {
        Json json{{"host", node.host}, {"rack", textOrNull(node.rack)}, {"role", nameOf(node.role)}};
        if (!node.scratch.empty()) {
            json["scratch"] = node.scratch;
        }
        return json;
    };
    const auto workloadJson = [&](const NamedWorkload& workload) {
        return Json{{"name", workload.name},
                    {"kind", workload.settings.kind().name},
                    {"settings", workload.settings.texts()},
                    {"mix", workload.members.empty() ? Json() : listOf(workload.members, memberJson)},
                    {"sweep", sweepJson(workload)},
                    {"search", searchJson(plan, workload)}};
    };
    const auto candidateJson = [](const Candidate& each) {
        return Json{{"name", each.name}, {"path", each.path}, {"disposable", each.disposable}};
    };
    const auto plannedJson = [&](const PlannedRun& run) {
        const NamedWorkload& workload = plan.workloads[run.workload];
        // What a trial will be is not known beforehand.
        return Json{{"candidate", plan.candidates[run.candidate].name},
                    {"workload", workload.name},
                    {"scale", nameOf(run.scale)},
                    {"repeat", workload.search ? Json() : Json(run.repeat)},
                    {"node_count", nodesOf(plan, run).size()},
                    {"fingerprint", workload.search ? Json() : Json(workload.fingerprint())},
                    {"seconds", toSeconds(timeNeeded(plan, {&run, 1}))}};
    };
    const SpaceNeeded space = spaceNeeded(plan);
    const Terms terms = termsOfPlan(plan, {}).terms;
    return print({{"title", plan.title},
                  {"nodes", listOf(plan.nodes, nodeJson)},
                  {"candidates", listOf(plan.candidates, candidateJson)},
                  {"workloads", listOf(plan.workloads, workloadJson)},
                  {"requirements", listOf(termsIn(terms, "requirement"), requirementJson)},
                  {"runs", listOf(runs, plannedJson)},
                  {"seconds", toSeconds(timeNeeded(plan, runs))},
                  {"bytes_per_node", space.perNode.count},
                  {"bytes_per_candidate", space.total.count}});
}

} // namespace fg
