#include "app/cli/commands.h"
#include "app/cli/noted_plan.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/conduct/bucket_orders.h"
#include "core/conduct/finding_cells.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/plan_to_watch.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::vector<std::string> rowOf(const Finding& finding)
{
    if (!finding.problem.empty()) {
        return {finding.candidate, finding.host, "FAILED"};
    }
    const auto [mounted, free, toWrite, engine, fallback] = cellsOf(finding);
    return {finding.candidate, finding.host, "ok", mounted, free, toWrite, engine, fallback};
}

void throwIfAny(const std::vector<std::string>& problems)
{
    if (!problems.empty()) {
        std::ignore = std::fflush(stdout);
        throw Error(join(problems, "\n"));
    }
}

} // namespace

Exit checkCommand(const Arguments& arguments)
{
    const Plan plan = loadPlanWithNotes(arguments.plan);
    const std::vector<Finding> findings = checkPlan(plan, Terminal().conductFor(plan, arguments));
    Table table({"Candidate", "Node", "Check", "Mounted", ">Free", ">To write", "Engine", "Because"});
    for (const Finding& finding : findings) {
        table.add(rowOf(finding));
    }
    fmt::print("{}\n", table.text());
    for (const std::string& line : credentialsIn(findings)) {
        fmt::print("{}\n", line);
    }
    const std::vector<std::string> warnings = warningsIn(findings);
    for (const std::string& warning : warnings) {
        fmt::print("! {}\n", warning);
    }
    throwIfAny(problemsIn(findings));
    fmt::print("{}\n",
               warnings.empty() ? "The plan is ready to run." : "The plan can run, but see the warnings above.");
    return Exit::Done;
}

Exit cleanCommand(const Arguments& arguments)
{
    const Plan plan = loadPlanToWatch(arguments.plan);
    std::size_t skipped = 0;
    const CleanOutcome outcome = [&] {
        Terminal terminal;
        CleanOutcome cleaned = cleanPlan(plan, terminal.conductFor(plan, arguments));
        skipped = terminal.skipped();
        return cleaned;
    }();
    fmt::print("Removed {} of datasets, and the agents, from {}{}.\n", format(outcome.freed),
               plural(plan.nodes.size() - skipped, "node"), outcome.problems.empty() ? "" : ", but not everything");
    throwIfAny(outcome.problems);
    return Exit::Done;
}

Exit stopCommand(const Arguments& arguments)
{
    const Plan plan = loadPlanToWatch(arguments.plan);
    const auto evaluation =
        arguments.evaluation.empty() ? std::nullopt : std::optional<std::filesystem::path>(arguments.evaluation);
    const StopOutcome outcome = stopAgents(plan, evaluation, Terminal().conductFor(plan, arguments));
    fmt::print("{}{}.\n", outcome.found == 0 ? "Found no agent" : "Found and stopped " + plural(outcome.found, "agent"),
               outcome.problems.empty() ? "" : ", but could not look on every node");
    throwIfAny(outcome.problems);
    return Exit::Done;
}

} // namespace fg
