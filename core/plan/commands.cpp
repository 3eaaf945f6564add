#include "core/plan/commands.h"

#include "core/measure/text.h"
#include "core/plan/ssh_commands.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::vector<std::string> commandsIn(const Plan& plan)
{
    const bool usesSsh = std::ranges::any_of(plan.nodes, [](const Node& node) { return node.host != "local"; });
    return usesSsh && plan.sshConfig ? commandsInSshConfig(*plan.sshConfig) : std::vector<std::string>();
}

std::optional<std::filesystem::path> allowedSshConfig(const Plan& plan, std::span<const std::string> allowed)
{
    const std::vector<std::string> commands = commandsIn(plan);
    const auto isAllowed = [&](const std::string& each) { return std::ranges::find(allowed, each) != allowed.end(); };
    if (!std::ranges::all_of(commands, isAllowed)) {
        throw BadInput(fmt::format("the plan would run {} on this machine:\n  {}\nNothing was run. If you trust what "
                                   "is listed, give --allow-commands, or in the window start again and allow it.",
                                   plural(commands.size(), "command"), join(commands, "\n  ")));
    }
    return plan.sshConfig;
}

} // namespace fg
