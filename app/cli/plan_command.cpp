#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/schedule.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string scalesTable(const Plan& plan)
{
    Table table({"Scale", ">Nodes", "Hosts"});
    for (const Scale scale : plan.scales) {
        const std::vector<std::size_t> nodes = plan.nodesAt(scale);
        std::vector<std::string> hosts;
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            if (place < 3 || place + 1 == nodes.size()) {
                hosts.push_back(plan.nodes[nodes[place]].host);
            } else if (place == 3) {
                hosts.emplace_back("…");
            }
        }
        table.add({std::string(nameOf(scale)), std::to_string(nodes.size()), join(hosts, ", ")});
    }
    return table.text();
}

std::string workloadsTable(const Plan& plan)
{
    Table table({"Workload", "Kind", "Judged by", "Cache", ">Dataset per node", ">Warm-up", ">Duration"});
    for (const NamedWorkload& workload : plan.workloads) {
        const WorkloadSettings& settings = workload.settings;
        table.add({workload.name, std::string(settings.kind().name), settings.kind().governingMetric(settings),
                   std::string(settings.choice("cache")), format(settings.dataset().size()),
                   spell(settings.time("warmup")), spell(settings.time("duration"))});
    }
    return table.text();
}

/// With a blank line after it, or empty for a plan without sweeps.
std::string sweepsTable(const Plan& plan)
{
    std::vector<std::vector<std::string>> rows;
    for (const NamedWorkload& workload : plan.workloads) {
        if (!rows.empty() && rows.back().front() == workload.sweepName) {
            rows.back().back() += " · " + workload.sweptValue();
        } else if (!workload.sweptKey.empty()) {
            rows.push_back({workload.sweepName, workload.sweptKey, workload.sweptValue()});
        }
    }
    Table table({"Sweep", "Along", "Values"});
    for (const std::vector<std::string>& row : rows) {
        table.add(row);
    }
    return rows.empty() ? "" : table.text() + "\n";
}

std::string candidatesTable(const Plan& plan)
{
    Table table({"Candidate", "Path", "Devices whose data may be destroyed"});
    for (const Candidate& candidate : plan.candidates) {
        table.add({candidate.name, candidate.path, join(candidate.disposable, ", ")});
    }
    return table.text();
}

} // namespace

Exit planCommand(const Arguments& arguments)
{
    const Plan plan = loadPlan(arguments.plan);
    if (arguments.json) {
        fmt::print("{}", planJson(plan));
        return Exit::Done;
    }
    const std::vector<PlannedRun> runs = schedule(plan);
    const SpaceNeeded space = spaceNeeded(plan);
    fmt::print("{}\n\n{}\n{}\n{}{}\n", plan.title, candidatesTable(plan), workloadsTable(plan), sweepsTable(plan),
               scalesTable(plan));
    fmt::print("Runs   {}, with {} of each\nTime   {}, and the time to write the datasets\nSpace  {} on each candidate "
               "({} per node)\n",
               runs.size(), plural(static_cast<std::size_t>(plan.repeats), "repeat"),
               formatClock(timeNeeded(plan, runs)), format(space.total), format(space.perNode));
    return Exit::Done;
}

} // namespace fg
