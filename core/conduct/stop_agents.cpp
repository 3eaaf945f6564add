#include "core/conduct/cluster.h"
#include "core/conduct/reporting.h"
#include "core/store/reader.h"
#include "core/store/writer.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// An agent closes its link when it has tidied up. One that takes longer still does that.
constexpr Duration longestWait = 10s;

std::string sessionOf(const std::filesystem::path& evaluation)
{
    if (StoreReader(evaluation).hasWriter()) {
        throw Error(fmt::format("cannot stop the agents of {}: another feedgauge is running its plan. Stop that one, "
                                "and its agents go with it.",
                                evaluation.string()));
    }
    return StoreWriter(evaluation).uuid();
}

} // namespace

StopOutcome stopAgents(const Plan& plan, const std::optional<std::filesystem::path>& evaluation, const Conduct& conduct)
{
    StopOutcome outcome;
    Conduct onwards = conduct;
    onwards.goOnWithout = [&](const std::vector<std::string>& problems, std::size_t, std::size_t) {
        outcome.problems = problems;
        return true;
    };
    // Without work, every node gets the static agent, whose relay reaches either one.
    const Plan idle{.sshConfig = plan.sshConfig, .nodes = plan.nodes};
    Cluster cluster(idle, allNodesOf(plan), onwards,
                    evaluation ? sessionOf(*evaluation) : std::string(unattendedSession));
    NodeSet going;
    for (const std::size_t node : cluster.nodes()) {
        if (cluster.greetingOf(node).standing.served) {
            cluster.send(node, wire::Quit{.tidy = true});
            going.push_back(node);
        }
    }
    outcome.found = going.size();
    announce(conduct, "Stopping the agents");
    for (const Duration deadline = monotonicNow() + longestWait;
         !going.empty() && monotonicNow() < deadline && !cluster.stopRequested();) {
        if (!cluster.listen({})) {
            std::erase_if(going, [&](std::size_t node) { return cluster.lossOf(node) != nullptr; });
        }
    }
    return outcome;
}

} // namespace fg
