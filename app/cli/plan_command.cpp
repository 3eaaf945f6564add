#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/noted_plan.h"
#include "app/cli/plan_telemetry.h"
#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/briefing.h"
#include "core/plan/buckets.h"
#include "core/plan/demand.h"
#include "core/plan/search.h"
#include "core/plan/terms.h"
#include "core/plan/traces.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace fg {
namespace {

bool anyHasClients(const Plan& plan)
{
    return std::ranges::any_of(plan.candidates, [](const Candidate& each) { return !each.clients.empty(); });
}

/// Once for the candidates that run on the gpu nodes, and once for each that has clients of its own.
std::string scalesTable(const Plan& plan)
{
    Table table({"Scale", ">Nodes", "Hosts", "For"});
    bool sharedAreListed = false;
    for (std::size_t index = 0; index < plan.candidates.size(); ++index) {
        const Candidate& candidate = plan.candidates[index];
        if (candidate.clients.empty() && std::exchange(sharedAreListed, true)) {
            continue;
        }
        const std::string others = anyHasClients(plan) ? "those without clients" : "";
        for (const Scale scale : plan.scales) {
            if (const std::vector<std::size_t> nodes = plan.nodesAt(scale, index); !nodes.empty()) {
                table.add({nameOf(scale),
                           fmt::format("{}{}", nodes.size(), scale.kind == Scale::Kind::Each ? " × 1" : ""),
                           hostsText(plan, nodes), candidate.clients.empty() ? others : candidate.name});
            }
        }
    }
    return table.text();
}

/// With a blank line after it, or empty while the built-in client reaches all nodes.
std::string reachTable(const Plan& plan)
{
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> ways;
    for (std::size_t index = 0; index < plan.nodes.size(); ++index) {
        const Node& node = plan.nodes[index];
        ways[{reachText(node), node.host == "local" ? "" : node.reach.command}].push_back(index);
    }
    Table table({"Reached by", ">Nodes", "Hosts", "Launcher"});
    for (const auto& [way, nodes] : ways) {
        table.add({way.first, std::to_string(nodes.size()), hostsText(plan, nodes), way.second});
    }
    return std::ranges::all_of(plan.nodes, [](const Node& node) { return node.reach == Reach{}; })
               ? ""
               : table.text() + "\n";
}

/// With a blank line after it, or empty for a plan without scenarios.
std::string scenariosTable(const Plan& plan)
{
    Table table({"Scenario", "Measures", "Scale", "Conditions"});
    const std::vector<const NamedWorkload*> scenarios = scenariosOf(plan);
    for (const NamedWorkload* each : scenarios) {
        const ScenarioPart part = each->scenario.value_or(ScenarioPart{});
        table.add({part.name, part.workload, nameOf(scalesOf(plan, *each).front()), conditionsText(plan, part)});
    }
    return scenarios.empty() ? "" : table.text() + "\n";
}

/// The dataset and what a run writes beside it, in the run where a node has the most.
Bytes dataPerNode(const Plan& plan, std::span<const PlannedRun> runs, std::size_t workload, std::size_t stream)
{
    const NamedWorkload& named = plan.workloads[workload].streams()[stream];
    Bytes most = named.settings.dataset().size();
    for (const PlannedRun& run : runs) {
        if (run.workload == workload) {
            const std::size_t nodes = nodesOf(plan, run, stream).size();
            most = std::max(most, Bytes{datasetOn(named, nodes).size().count + footprintOn(named, nodes).bytes.count});
        }
    }
    return most;
}

std::string durationOf(const WorkloadSettings& settings)
{
    if (settings.kind().name == "checkpoint" && !settings.isSet("every")) {
        return fmt::format("one {}", settings.choice("mode"));
    }
    return replaysOnce(settings) ? "one pass" : spell(settings.time("duration"));
}

std::string workloadsTable(const Plan& plan)
{
    Table table({"Workload", "Kind", "Judged by", "Cache", ">Data per node", ">Warm-up", ">Duration", ">Shrunk"});
    const std::vector<PlannedRun> runs = withoutRepeats(schedule(plan));
    for (std::size_t index = 0; index < plan.workloads.size(); ++index) {
        for (std::size_t stream = 0; stream < plan.workloads[index].streams().size(); ++stream) {
            const NamedWorkload& workload = plan.workloads[index].streams()[stream];
            const WorkloadSettings& settings = workload.settings;
            table.add({workload.name, std::string(settings.kind().name), settings.kind().governingMetric(settings),
                       std::string(settings.choice("cache")), format(dataPerNode(plan, runs, index, stream)),
                       spell(settings.time("warmup")), durationOf(settings),
                       settings.isSet("shrink") ? fmt::format("{}×", settings.count("shrink")) : ""});
        }
    }
    const std::vector<std::string> traces = traceSummaries(plan);
    return table.text() + (traces.empty() ? "" : "\n" + join(traces, "\n") + "\n");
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

bool hasSearch(const Plan& plan)
{
    return std::ranges::any_of(plan.workloads, [](const NamedWorkload& each) { return each.search.has_value(); });
}

/// With a blank line after it, or empty for a plan without searches.
std::string searchesTable(const Plan& plan)
{
    Table table({"Search", ">Busy at least", ">GPUs per node", "For each candidate and scale"});
    for (const NamedWorkload& workload : plan.workloads) {
        if (workload.search) {
            const Bisection search = bisectionOf(plan, workload);
            table.add(
                {workload.name, fmt::format("{}%", search.target), fmt::format("1 to {}", search.most),
                 fmt::format("up to {}, or more if repeats disagree", plural(runsEach(plan, workload), "trial"))});
        }
    }
    return hasSearch(plan) ? table.text() + "\n" : "";
}

/// With a blank line before it, or empty for a plan without buckets.
std::string bucketsTable(const Plan& plan)
{
    constexpr std::array whose{"the workbench's, or else each node's", "the workbench's", "each node's own"};
    Table table({"Bucket", "Endpoints", "Credentials", "Profile", "Region", "Addressing", "CA file"});
    bool any = false;
    for (const Candidate& candidate : plan.candidates) {
        if (const BucketAccess* access = candidate.bucket.get()) {
            any = true;
            table.add({candidate.name, access->endpoints.front(),
                       whose.at(static_cast<std::size_t>(access->credentials)), access->profile, access->region,
                       access->virtualHost ? "virtual-host" : "", access->caFile});
            for (const std::string& endpoint : std::span(access->endpoints).subspan(1)) {
                table.add({"", endpoint});
            }
        }
    }
    return any ? "\n" + table.text() : "";
}

std::string candidatesTable(const Plan& plan)
{
    Table table({"Candidate", "Path", "Clients", "Servers", "Devices whose data may be destroyed"});
    for (std::size_t index = 0; index < plan.candidates.size(); ++index) {
        const Candidate& candidate = plan.candidates[index];
        table.add({candidate.name, candidate.path, hostsText(plan, candidate.clients),
                   hostsText(plan, plan.serversOf(index)), join(candidate.disposable, ", ")});
    }
    return table.text() + bucketsTable(plan);
}

/// With a blank line after it, or empty for a plan without requirements.
std::string requirementsTable(const Terms& terms)
{
    Table table({"Requirement on", "Scale", "Metric", "Of", ">At least", ">At most", "Name"});
    const std::vector<const Term*> requirements = termsIn(terms, "requirement");
    for (const Term* term : requirements) {
        const auto limit = [&](std::string_view key) {
            const std::optional<double> value = term->number(key);
            return value ? formatTermValue(*term, *termKey(*term, key), *value) : "";
        };
        table.add({term->text("workload"), term->values.contains("scale") ? term->text("scale") : "every",
                   term->text("metric"), term->text("of"), limit("at_least"), limit("at_most"), term->text("name")});
    }
    return requirements.empty() ? "" : table.text() + "\n";
}

std::string overtimeText(const Plan& plan)
{
    const auto saves = [](const NamedWorkload& each) { return each.settings.outlastsDuration() && !each.trace; };
    return std::string(std::ranges::any_of(plan.workloads, saves) ? " and to finish checkpoints and syncs" : "") +
           (std::ranges::any_of(plan.workloads, replaysOnce, &NamedWorkload::settings) ? " and to finish traces" : "");
}

} // namespace

Exit planCommand(const Arguments& arguments)
{
    const Plan plan = loadPlanWithNotes(arguments.plan);
    const Terms terms = termsOfPlan(plan, arguments.plan).terms;
    for (const std::string& notice : lostPicturesIn(terms)) {
        fmt::print(stderr, "{}\n", notice);
    }
    for (const std::string& warning : unevenScales(plan)) {
        fmt::print(stderr, "! {}\n", warning);
    }
    for (const std::string& warning : traceWarnings(plan)) {
        fmt::print(stderr, "! {}\n", warning);
    }
    for (const std::string& warning : bucketWarnings(plan)) {
        fmt::print(stderr, "! {}\n", warning);
    }
    if (arguments.json) {
        fmt::print("{}", planJson(plan));
        return Exit::Done;
    }
    const std::vector<PlannedRun> runs = schedule(plan);
    const bool preconditions = std::ranges::any_of(
        plan.workloads, [](const NamedWorkload& each) { return each.settings.isSet("precondition"); });
    const SpaceNeeded space = spaceNeeded(plan);
    fmt::print("{}\n\n{}\n{}\n{}{}\n", plan.title, candidatesTable(plan), workloadsTable(plan),
               sweepsTable(plan) + searchesTable(plan) + scenariosTable(plan) + requirementsTable(terms),
               telemetryTables(plan) + reachTable(plan) + scalesTable(plan));
    fmt::print("Runs   {}{}, with {} of each\nTime   {}, and the time to write the datasets{}{}\nSpace  {} on {} "
               "({} per node)\n",
               hasSearch(plan) ? "about " : "", runs.size(), plural(static_cast<std::size_t>(plan.repeats), "repeat"),
               formatClock(timeNeeded(plan, runs)),
               preconditions ? ", again for each pass of each preconditioned run" : "", overtimeText(plan),
               format(space.total), anyHasClients(plan) ? "the candidate that needs most" : "each candidate",
               format(space.perNode));
    return Exit::Done;
}

} // namespace fg
