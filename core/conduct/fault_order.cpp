#include "core/conduct/fault_order.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

constexpr Duration patience = 1min;

/// Empty when it could be made.
std::string tryOn(Cluster& cluster, std::size_t host, const PlannedFault& fault)
{
    if (placeIn(cluster.absent(), host)) {
        return std::string(absentHostProblem);
    }
    wire::Inject order = orderFor(fault, randomWord() | 1U);
    order.trial = true;
    cluster.send(host, order);
    for (const Duration deadline = monotonicNow() + patience; monotonicNow() < deadline;) {
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        std::ignore = cluster.listen({});
        for (const wire::FaultNews& news : cluster.takeFaultNews()) {
            if (news.id == order.id && news.over) {
                return news.problem;
            }
        }
        if (const std::string* loss = cluster.lossOf(host)) {
            return *loss;
        }
    }
    return "it did not say whether it could make the fault. Check that `sudo -n ip link` answers there.";
}

void addProblem(std::vector<Finding>& findings, Finding found)
{
    const auto same = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.host == found.host && finding.candidate == found.candidate;
    });
    if (same == findings.end()) {
        findings.push_back(std::move(found));
    } else if (same->problem.empty()) {
        same->problem = std::move(found.problem);
    }
}

} // namespace

wire::Inject orderFor(const PlannedFault& fault, std::uint64_t id)
{
    return {.id = id,
            .from = fault.at,
            .until = fault.at + fault.lasts,
            .start = fault.start,
            .stop = fault.stop,
            .interface = fault.interface};
}

void checkFaults(Cluster& cluster, std::span<const PlannedRun> runs, std::vector<Finding>& findings)
{
    const Plan& plan = cluster.plan();
    std::set<std::pair<std::size_t, std::size_t>> tried;
    for (const PlannedRun& run : runs) {
        const std::optional<ScenarioPart>& part = plan.workloads[run.workload].scenario;
        if (!part || !part->fault || part->fault->by == PlannedFault::By::Operator) {
            continue;
        }
        const NodeSet nodes = nodesOf(plan, run);
        if (nodes.empty()) {
            continue;
        }
        const std::size_t host = part->fault->host.value_or(nodes.front());
        if (!tried.emplace(run.workload, host).second) {
            continue;
        }
        if (const std::string problem = tryOn(cluster, host, *part->fault); !problem.empty()) {
            addProblem(findings, {.candidate = plan.candidates[run.candidate].name,
                                  .host = plan.nodes[host].host,
                                  .problem = fmt::format("in scenario {}, {}", quote(part->name), problem)});
        }
    }
}

} // namespace fg
