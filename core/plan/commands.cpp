#include "core/plan/commands.h"

#include "core/measure/text.h"
#include "core/plan/metrics_address.h"
#include "core/plan/ssh_commands.h"
#include "core/settings/aws_profile.h"
#include "core/settings/bucket.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

namespace {

/// Whole, and with nothing in it that could hide a part of it from whoever is to allow it.
void add(std::vector<std::string>& commands, std::string_view where, std::string_view command)
{
    const std::string oneLine = replaceAll(command, "\n", "\\n");
    std::string line = fmt::format("{}: {}", where, printable(oneLine, (4 * oneLine.size()) + 1));
    if (std::ranges::count(commands, line) == 0) {
        commands.push_back(std::move(line));
    }
}

void addLaunchers(const Plan& plan, std::vector<std::string>& commands)
{
    for (const Node& node : plan.nodes) {
        if (const Reach& reach = node.reach; reach.by == Reach::By::Command && node.host != "local") {
            add(commands, fmt::format("on {}, to reach nodes", reach.via.empty() ? "this machine" : reach.via),
                reach.command);
        }
    }
}

void addFault(const Plan& plan, const ScenarioPart& part, std::vector<std::string>& commands)
{
    if (part.fault && part.fault->by == PlannedFault::By::Commands) {
        const std::string host = part.fault->host ? plan.nodes[*part.fault->host].host : "the run's first node";
        add(commands, fmt::format("on {}, to make the fault of {}", host, quote(part.name)), part.fault->start);
        add(commands, fmt::format("on {}, to undo the fault of {}", host, quote(part.name)), part.fault->stop);
    }
}

/// Also while the files have no keys, since they are read again for each run.
void addKeys(const Plan& plan, std::size_t candidate, std::vector<std::string>& commands)
{
    const BucketAccess* access = plan.candidates[candidate].bucket.get();
    if (access == nullptr || access->credentials == CredentialSource::Node || takesKeysFromVariables(access->profile)) {
        return;
    }
    std::vector<std::string> hosts;
    for (const std::size_t node : plan.clientsOf(candidate)) {
        if (plan.nodes[node].host != "local") {
            hosts.push_back(plan.nodes[node].host);
        }
    }
    if (!hosts.empty()) {
        add(commands, "on this machine, to reach the bucket of " + quote(plan.candidates[candidate].name),
            fmt::format("send any keys of your AWS profile {} to {} (with credentials = \"node\", none are sent)",
                        quote(awsProfileName(access->profile)), join(hosts, ", ")));
    }
}

} // namespace

std::optional<std::string> openPortOf(const Plan& plan)
{
    if (plan.metricsAddress.empty() || parseMetricsAddress(plan.metricsAddress).isLoopback()) {
        return std::nullopt;
    }
    return "on this machine, to show the runs to anyone who can reach it: serve /metrics at " + plan.metricsAddress;
}

std::vector<std::string> commandsIn(const Plan& plan)
{
    const bool usesSsh = std::ranges::any_of(plan.nodes, [](const Node& node) { return node.host != "local"; });
    auto commands = usesSsh && plan.sshConfig ? commandsInSshConfig(*plan.sshConfig) : std::vector<std::string>();
    addLaunchers(plan, commands);
    for (const NamedWorkload& workload : plan.workloads) {
        for (const NamedWorkload& stream : workload.streams()) {
            if (stream.settings.kind().name == "command") {
                add(commands, "on the clients, as " + quote(stream.name), stream.settings.texts()["command"]);
            }
        }
        if (workload.scenario) {
            addFault(plan, *workload.scenario, commands);
        }
    }
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        addKeys(plan, candidate, commands);
    }
    if (plan.probing.sudo) {
        add(commands, "on the nodes, to read drives' logs and counters as root", "sudo -n");
    }
    if (std::optional<std::string> port = openPortOf(plan)) {
        commands.push_back(std::move(*port));
    }
    return commands;
}

std::optional<std::filesystem::path> allowedSshConfig(const Plan& plan, std::span<const std::string> allowed)
{
    const std::vector<std::string> commands = commandsIn(plan);
    const auto isAllowed = [&](const std::string& each) { return std::ranges::find(allowed, each) != allowed.end(); };
    if (!std::ranges::all_of(commands, isAllowed)) {
        throw BadInput(fmt::format("the plan needs your consent to this:\n  {}\nNothing was run. If you trust what "
                                   "is listed, give --allow-commands, or in the window start again and allow it.",
                                   join(commands, "\n  ")));
    }
    return plan.sshConfig;
}

} // namespace fg
