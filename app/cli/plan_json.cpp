#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "core/plan/briefing.h"
#include "core/plan/buckets.h"
#include "core/plan/reach_reader.h"
#include "core/plan/schedule.h"
#include "core/plan/search.h"
#include "core/plan/terms.h"
#include "core/terms/identity.h"

#include <array>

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

Json hostsJson(const Plan& plan, const std::vector<std::size_t>& nodes)
{
    return listOf(nodes, [&](std::size_t node) { return Json(plan.nodes[node].host); });
}

Json nodeJson(const Node& node)
{
    Json json{{"host", node.host}, {"rack", textOrNull(node.rack)}, {"role", nameOf(node.role)}};
    if (!node.scratch.empty()) {
        json["scratch"] = node.scratch;
    }
    if (const Reach& reach = node.reach; reach != Reach{} && node.host != "local") {
        json["reach"] = {{"by", nameOf(reach.by)},
                         {"job", textOrNull(reach.job)},
                         {"via", textOrNull(reach.via)},
                         {"command", textOrNull(reach.command)}};
    }
    return json;
}

Json faultJson(const Plan& plan, const PlannedFault& fault)
{
    constexpr std::array ways{"manual", "commands", "interface"};
    return {{"by", ways.at(static_cast<std::size_t>(fault.by))},
            {"at_s", toSeconds(fault.at)},
            {"lasts_s", toSeconds(fault.lasts)},
            {"recover_within_s", fault.recoverWithin ? Json(toSeconds(*fault.recoverWithin)) : Json()},
            {"start", textOrNull(fault.start)},
            {"stop", textOrNull(fault.stop)},
            {"interface", textOrNull(fault.interface)},
            {"host", fault.host ? Json(plan.nodes[*fault.host].host) : Json()}};
}

Json scenarioJson(const Plan& plan, const NamedWorkload& workload)
{
    const ScenarioPart part = workload.scenario.value_or(ScenarioPart{});
    return {{"name", part.name},
            {"kind", part.fault ? "failure" : "interference"},
            {"workload", part.workload},
            {"scale", nameOf(scalesOf(plan, workload).front())},
            {"duration_s", toSeconds(workload.settings.time("duration"))},
            {"beside", textOrNull(part.beside)},
            {"beside_nodes", hostsJson(plan, part.besideNodes)},
            {"fault", part.fault ? faultJson(plan, *part.fault) : Json()}};
}

Json endpointJson(const Endpoint& endpoint)
{
    return {{"name", endpoint.name},
            {"url", endpoint.url},
            {"metrics", endpoint.metrics},
            {"queue", textOrNull(endpoint.queue)},
            {"queue_limit", endpoint.queueLimit == 0 ? Json() : Json(endpoint.queueLimit)},
            {"candidate", textOrNull(endpoint.candidate)},
            {"host", textOrNull(endpoint.host)}};
}

Json telemetryJson(const Plan& plan)
{
    return {{"probes", plan.probing.enabled},
            {"every_s", toSeconds(plan.probing.every)},
            {"sudo", plan.probing.sudo},
            {"without", plan.probing.without},
            {"dcgm", textOrNull(plan.probing.dcgm)},
            {"serve", textOrNull(plan.metricsAddress)}};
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

Json bucketJson(const BucketAccess* access)
{
    if (access == nullptr) {
        return {};
    }
    return {{"endpoints", access->endpoints},
            {"region", textOrNull(access->region)},
            {"profile", textOrNull(access->profile)},
            {"credentials", nameOf(access->credentials)},
            {"ca_file", textOrNull(access->caFile)},
            {"addressing", access->virtualHost ? "virtual-host" : "path"},
            {"left_out", access->leftOut}};
}

} // namespace

std::string planJson(const Plan& plan)
{
    const std::vector<PlannedRun> runs = schedule(plan);
    const auto workloadJson = [&](const NamedWorkload& workload) {
        return Json{{"name", workload.name},
                    {"kind", workload.settings.kind().name},
                    {"settings", workload.settings.texts()},
                    {"mix", workload.members.empty() ? Json() : listOf(workload.members, memberJson)},
                    {"sweep", sweepJson(workload)},
                    {"search", searchJson(plan, workload)}};
    };
    const auto candidateJson = [&](const Candidate& each) {
        return Json{{"name", each.name},
                    {"path", each.path},
                    {"bucket", bucketJson(each.bucket.get())},
                    {"disposable", each.disposable},
                    {"clients", each.clients.empty() ? Json() : hostsJson(plan, each.clients)},
                    {"servers", each.servers.empty() ? Json() : hostsJson(plan, each.servers)}};
    };
    const auto plannedJson = [&](const PlannedRun& run) {
        const NamedWorkload& workload = plan.workloads[run.workload];
        // What a trial will be is not known beforehand.
        return Json{{"candidate", plan.candidates[run.candidate].name},
                    {"workload", workload.name},
                    {"scale", nameOf(run.scale)},
                    {"repeat", workload.search ? Json() : Json(run.repeat)},
                    {"scenario", workload.scenario ? Json(workload.scenario->name) : Json()},
                    {"host", run.scale.kind == Scale::Kind::Each ? Json(plan.nodes[run.node].host) : Json()},
                    {"node_count", nodesOf(plan, run).size()},
                    {"fingerprint", workload.search ? Json() : Json(workload.fingerprint())},
                    {"seconds", toSeconds(timeNeeded(plan, {&run, 1}))}};
    };
    const SpaceNeeded space = spaceNeeded(plan);
    const Terms terms = termsOfPlan(plan, {}).terms;
    return print(
        {{"title", plan.title},
         {"nodes", listOf(plan.nodes, nodeJson)},
         {"candidates", listOf(plan.candidates, candidateJson)},
         {"workloads", listOf(plan.workloads, workloadJson)},
         {"scenarios", listOf(scenariosOf(plan), [&](const NamedWorkload* each) { return scenarioJson(plan, *each); })},
         {"requirements", listOf(termsIn(terms, "requirement"), requirementJson)},
         {"telemetry", telemetryJson(plan)},
         {"endpoints", listOf(plan.probing.endpoints, endpointJson)},
         {"runs", listOf(runs, plannedJson)},
         {"seconds", toSeconds(timeNeeded(plan, runs))},
         {"bytes_per_node", space.perNode.count},
         {"bytes_per_candidate", space.total.count}});
}

} // namespace fg
