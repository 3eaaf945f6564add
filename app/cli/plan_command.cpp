#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/schedule.h"
#include "core/plan/search.h"
#include "core/plan/terms.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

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

/// The dataset and what a run writes beside it, at the scale where a node has the most.
Bytes dataPerNode(const Plan& plan, const WorkloadSettings& settings)
{
    Bytes scratch;
    for (const Scale scale : plan.scales) {
        scratch = std::max(scratch, settings.footprint(plan.nodesAt(scale).size()).bytes);
    }
    scratch += settings.dataset().size();
    return scratch;
}

std::string durationOf(const WorkloadSettings& settings)
{
    if (settings.kind().name == "checkpoint" && !settings.isSet("every")) {
        return fmt::format("one {}", settings.choice("mode"));
    }
    return spell(settings.time("duration"));
}

std::string workloadsTable(const Plan& plan)
{
    Table table({"Workload", "Kind", "Judged by", "Cache", ">Data per node", ">Warm-up", ">Duration", ">Shrunk"});
    for (const NamedWorkload& planned : plan.workloads) {
        for (const NamedWorkload& workload : planned.streams()) {
            const WorkloadSettings& settings = workload.settings;
            table.add({workload.name, std::string(settings.kind().name), settings.kind().governingMetric(settings),
                       std::string(settings.choice("cache")), format(dataPerNode(plan, settings)),
                       spell(settings.time("warmup")), durationOf(settings),
                       settings.isSet("shrink") ? fmt::format("{}×", settings.count("shrink")) : ""});
        }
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

std::string candidatesTable(const Plan& plan)
{
    Table table({"Candidate", "Path", "Devices whose data may be destroyed"});
    for (const Candidate& candidate : plan.candidates) {
        table.add({candidate.name, candidate.path, join(candidate.disposable, ", ")});
    }
    return table.text();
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

} // namespace

Exit planCommand(const Arguments& arguments)
{
    const Plan plan = loadPlan(arguments.plan);
    const Terms terms = termsOfPlan(plan, arguments.plan).terms;
    for (const std::string& notice : lostPicturesIn(terms)) {
        fmt::print(stderr, "{}\n", notice);
    }
    if (arguments.json) {
        fmt::print("{}", planJson(plan));
        return Exit::Done;
    }
    const std::vector<PlannedRun> runs = schedule(plan);
    const bool outlasts =
        std::ranges::any_of(plan.workloads, &WorkloadSettings::outlastsDuration, &NamedWorkload::settings);
    const bool preconditions = std::ranges::any_of(
        plan.workloads, [](const NamedWorkload& each) { return each.settings.isSet("precondition"); });
    const SpaceNeeded space = spaceNeeded(plan);
    fmt::print("{}\n\n{}\n{}\n{}{}\n", plan.title, candidatesTable(plan), workloadsTable(plan),
               sweepsTable(plan) + searchesTable(plan) + requirementsTable(terms), scalesTable(plan));
    fmt::print(
        "Runs   {}{}, with {} of each\nTime   {}, and the time to write the datasets{}{}\nSpace  {} on each candidate "
        "({} per node)\n",
        hasSearch(plan) ? "about " : "", runs.size(), plural(static_cast<std::size_t>(plan.repeats), "repeat"),
        formatClock(timeNeeded(plan, runs)), preconditions ? ", again for each pass of each preconditioned run" : "",
        outlasts ? " and to finish checkpoints and syncs" : "", format(space.total), format(space.perNode));
    return Exit::Done;
}

} // namespace fg
