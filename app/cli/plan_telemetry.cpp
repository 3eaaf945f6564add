#include "app/cli/plan_telemetry.h"

#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/metrics_address.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

bool isOn(const Probing& probing, std::string_view probe)
{
    return probing.enabled && std::ranges::count(probing.without, probe) == 0;
}

std::string settingsTable(const Plan& plan)
{
    const Probing& probing = plan.probing;
    const std::string but = probing.without.empty() ? "" : " but " + join(probing.without, ", ");
    Table table({"Telemetry", "As planned"});
    table.add({"Probes", probing.enabled ? fmt::format("all{}, every {}", but, spell(probing.every))
                                         : "none: only the nodes' facts"});
    if (probing.sudo) {
        table.add({"Root", "through sudo -n, only for reading"});
    }
    if (!probing.dcgm.empty()) {
        table.add({"DCGM", probing.dcgm + (isOn(probing, "dcgm") ? "" : " (not read, as its probe is off)")});
    }
    if (!plan.metricsAddress.empty()) {
        const bool isPrivate = parseMetricsAddress(plan.metricsAddress).isLoopback();
        table.add({"Served at", fmt::format("http://{}/metrics, to {}", plan.metricsAddress,
                                            isPrivate ? "this machine alone" : "anyone who can reach it")});
    }
    return table.text() + "\n";
}

std::string endpointsTable(const Probing& probing)
{
    Table table({"Endpoint", "URL", "Read by", "For", "Metrics", "Queue"});
    for (const Endpoint& each : probing.endpoints) {
        const std::string reader = each.host.empty() ? "the run's first node" : each.host;
        table.add({each.name, each.url, isOn(probing, "endpoints") ? reader : "nobody: its probe is off",
                   each.candidate.empty() ? "all" : each.candidate, join(each.metrics, ", "),
                   each.queueLimit == 0 ? each.queue : fmt::format("{}, full at {}", each.queue, each.queueLimit)});
    }
    return probing.endpoints.empty() ? "" : table.text() + "\n";
}

} // namespace

std::string telemetryTables(const Plan& plan)
{
    const bool isUsual = plan.probing == Probing{} && plan.metricsAddress.empty();
    return isUsual ? "" : settingsTable(plan) + endpointsTable(plan.probing);
}

} // namespace fg
