#include "app/cli/inspect_command.h"

#include "app/cli/blocks_text.h"
#include "app/cli/telemetry_json.h"
#include "app/cli/terminal.h"
#include "core/conduct/inspect.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/commands.h"
#include "core/plan/plan_to_watch.h"
#include "core/record/signals/catalogue.h"
#include "core/record/watch_facts.h"

#include <fmt/core.h>

namespace fg {
namespace {

Json readingJson(const Inspection::Reading& reading)
{
    const ProbeKind* probe = probeOfSignal(reading.signal.name);
    return {{"probe", probe != nullptr ? Json(probe->name) : Json()},
            {"name", reading.signal.name},
            {"subject", textOrNull(reading.signal.subject)},
            {"unit", unitJson(signalKindOf(reading.signal.name).unit)},
            {"mean", reading.mean}};
}

Json inspectionJson(const Inspection& found)
{
    const Json path{{"name", found.path}, {"error", textOrNull(found.pathProblem)}, {"facts", found.pathFacts}};
    return {{"host", found.host},
            {"simulated", found.profile.facts.contains(fact::simulatedRoot)},
            {"facts", found.profile.facts},
            {"path", found.path.empty() ? Json() : path},
            {"seconds", toSeconds(found.watched)},
            {"signals", listOf(found.readings, readingJson)},
            {"changes", listOf(found.changes, changeJson)},
            {"not_collected", found.profile.notCollected}};
}

std::filesystem::path sshConfigAt(const std::string& file)
{
    std::error_code error;
    if (const auto status = std::filesystem::status(file, error); error || is_directory(status)) {
        throw BadInput(fmt::format("--ssh-config: cannot use {}: {}. Correct the path, or leave it out to use "
                                   "~/.ssh/config.",
                                   quote(file), error ? error.message() : "it is a folder"));
    }
    return std::filesystem::absolute(file);
}

Inspection inspect(const InspectArguments& own, const Arguments& arguments)
{
    const Duration length = lengthOf(own);
    std::vector<std::string> allowed;
    const Plan plan = planToReach(own, arguments, allowed);
    Terminal terminal;
    Conduct conduct = terminal.conduct();
    conduct.allowedCommands = allowed;
    return inspectNode(plan, own.path, length, conduct);
}

} // namespace

Duration lengthOf(const InspectArguments& own)
{
    try {
        if (const Duration length = parseDuration(own.length); length >= 1s && length <= 5min) {
            return length;
        }
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("--for: {}", error.what()));
    }
    throw BadInput(fmt::format("--for: {} is out of range. Give 1s to 5min.", quote(own.length)));
}

Plan planToReach(const InspectArguments& own, const Arguments& arguments, std::vector<std::string>& allowed)
{
    Plan plan = own.plan ? planOfHost(own.host, loadPlanToWatch(*own.plan)) : planOfHost(own.host);
    // What the user has typed needs no allowing, but what a plan brings does.
    const bool mayRun = arguments.allowCommands || commandsIn(plan).empty();
    plan.probing.sudo = plan.probing.sudo || own.sudo;
    if (own.sshConfig) {
        plan.sshConfig = sshConfigAt(*own.sshConfig);
    }
    allowed = mayRun ? commandsIn(plan) : std::vector<std::string>();
    return plan;
}

Exit inspectCommand(const InspectArguments& own, const Arguments& arguments)
{
    const Inspection found = inspect(own, arguments);
    fmt::print("{}", arguments.json ? print(inspectionJson(found)) : blocksText(pageOf(found)));
    if (!found.pathProblem.empty()) {
        std::ignore = std::fflush(stdout);
        throw Error(fmt::format("{}: {}", found.host, found.pathProblem));
    }
    return Exit::Done;
}

} // namespace fg
