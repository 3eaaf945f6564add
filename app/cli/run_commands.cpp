#include "app/cli/alert_crier.h"
#include "app/cli/commands.h"
#include "app/cli/noted_plan.h"
#include "app/cli/terminal.h"
#include "core/conduct/terms.h"
#include "core/measure/text.h"
#include "core/plan/commands.h"
#include "core/plan/metrics_address.h"
#include "core/store/margin.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string evaluationOf(const Arguments& arguments)
{
    return arguments.evaluation.empty() ? std::filesystem::path(arguments.plan).replace_extension(".feedgauge").string()
                                        : arguments.evaluation;
}

std::string metricsOption(const std::string& text)
{
    try {
        return parseMetricsAddress(text).text();
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("--metrics: {}", error.what()));
    }
}

Exit conclude(const PlanOutcome& outcome, const std::string& evaluation)
{
    std::vector<std::string> parts{plural(outcome.completed, "run") + " completed"};
    for (const auto& [count, what] :
         {std::pair{outcome.failed, "failed"}, {outcome.left, "still to do"}, {outcome.held, "already there"}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", count, what));
        }
    }
    fmt::print(stderr, "{}{}: {}.\n", outcome.stopped ? "Stopped. " : "", printable(evaluation), join(parts, ", "));
    if (outcome.stopped || outcome.failed > 0) {
        fmt::print(stderr, "Whatever was measured is kept, and the same command resumes.\n");
        return outcome.stopped ? Exit::Interrupted : Exit::Failed;
    }
    fmt::print(stderr, "\n");
    return compareCommand({.evaluation = evaluation});
}

} // namespace

Exit runCommand(const Arguments& arguments)
{
    Plan plan = loadPlanWithNotes(arguments.plan);
    plan.metricsAddress = arguments.metrics ? metricsOption(*arguments.metrics) : plan.metricsAddress;
    const std::string evaluation = evaluationOf(arguments);
    const auto run = [&] {
        Terminal terminal;
        Conduct conduct = terminal.conductFor(plan, arguments);
        // An address that the user typed needs no further permission.
        if (const std::optional<std::string> port = openPortOf(plan); port && arguments.metrics) {
            conduct.allowedCommands.push_back(*port);
        }
        conduct.planFile = arguments.plan;
        AlertCrier crier(evaluation, conduct);
        return runPlan(plan, evaluation, conduct);
    };
    return conclude(run(), evaluation);
}

Exit updateCommand(const Arguments& arguments)
{
    const std::string evaluation = evaluationOf(arguments);
    const TermsTakenIn taken = takeInFile(arguments.plan, evaluation);
    for (const std::string& notice : taken.notices) {
        fmt::print(stderr, "{}\n", notice);
    }
    for (const TermChange& change : taken.changes) {
        fmt::print("{}\n", describe(change));
    }
    if (taken.changes.empty()) {
        fmt::print("No term of {} has changed.\n", printable(evaluation));
    }
    return Exit::Done;
}

Exit demoCommand(const Arguments& arguments)
{
    const std::string evaluation = arguments.evaluation.empty() ? "demo.feedgauge" : arguments.evaluation;
    const PlanOutcome outcome = runDemo(evaluation, Terminal().conduct());
    return conclude(outcome, evaluation);
}

Exit excludeCommand(const Arguments& arguments)
{
    setExclusion(arguments.evaluation, arguments.run, arguments.reason);
    fmt::print("Run {} {}.\n", arguments.run, arguments.reason ? "is excluded" : "counts again");
    return Exit::Done;
}

} // namespace fg
