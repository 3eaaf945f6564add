#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/device_facts.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string roomIn(const Finding& finding, const RunNode& node)
{
    const std::string access = node.fact(fact::deviceAccess);
    if (access == fact::readOnlyAccess) {
        return "-";
    }
    return access == fact::disposableAccess || node.number(fact::freeBytes) ? format(finding.free) : "unknown";
}

std::vector<std::string> rowOf(const Finding& finding)
{
    if (!finding.problem.empty()) {
        return {finding.candidate, finding.host, "FAILED"};
    }
    const RunNode node{.facts = finding.facts};
    const std::string access = node.fact(fact::deviceAccess);
    return {finding.candidate,
            finding.host,
            "ok",
            fmt::format("{}{} at {}", access.empty() ? "" : access + " ", node.fact(fact::mountType),
                        node.fact(fact::mountPoint)),
            roomIn(finding, node),
            format(finding.needed),
            node.fact(fact::engine),
            node.fact(fact::engineFallback)};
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
    const Plan plan = loadPlan(arguments.plan);
    const std::vector<Finding> findings = checkPlan(plan, Terminal().conduct());
    Table table({"Candidate", "Node", "Check", "Mounted", ">Free", ">To write", "Engine", "Because"});
    for (const Finding& finding : findings) {
        table.add(rowOf(finding));
    }
    fmt::print("{}\n", table.text());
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
    const Plan plan = loadPlan(arguments.plan);
    const CleanOutcome outcome = cleanPlan(plan, Terminal().conduct());
    fmt::print("Removed {} of datasets, and the agents, from {}{}.\n", format(outcome.freed),
               plural(plan.nodes.size(), "node"), outcome.problems.empty() ? "" : ", but not everything");
    throwIfAny(outcome.problems);
    return Exit::Done;
}

} // namespace fg
