#include "core/plan/starter.h"

#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/plan/fields.h"
#include "core/plan/hosts.h"
#include "core/plan/inventory/folding.h"
#include "core/settings/bucket.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::string_view opening = R"(# A feedgauge plan. Every workload runs on every
# candidate, at every scale, several times.
title = {}

# The machines that make the load, as ssh knows them.
# Give each rack a [[node]] of its own, with rack = "r1".
{}
# The storage to compare, and where every node has it.
# Add one later, and only its runs are made.
)";

constexpr std::string_view middle = R"([run]
repeats = 3  # a verdict needs two or more

# Any key beside a preset overrides it, and a list
# like queue_depth = [1, 8, 64] is a sweep.

)";

std::string shrinkValue(std::string_view typed)
{
    const std::vector<Setting>& settings = workloadKinds().front().settings;
    return Field{.setting = &*std::ranges::find(settings, "shrink", &Setting::name)}.toml(typed);
}

std::string nodesIn(const Answers& answers)
{
    std::vector<Node> nodes;
    try {
        for (const std::string& host :
             answers.known.empty() ? std::vector<std::string>() : expandHosts(answers.hosts)) {
            const auto known = std::ranges::find(answers.known, host, &Node::host);
            nodes.push_back(known == answers.known.end() ? Node{.host = host} : *known);
        }
    } catch (const BadInput&) { // NOLINT(bugprone-empty-catch): parsePlan finds the same fault, and says where.
    }
    return nodes.empty() ? fmt::format("[[node]]\nhost = {}\n", tomlString(trim(answers.hosts))) : nodeTables(nodes);
}

} // namespace

std::string starterPlan(const Answers& answers)
{
    std::string text = fmt::format(opening, tomlString(trim(answers.title)), nodesIn(answers));
    for (const auto& [name, path, endpoints] : answers.candidates) {
        text += fmt::format("[[candidate]]\nname = {}\npath = {}\n", tomlString(trim(name)), tomlString(trim(path)));
        if (const std::string list = Field{.isList = true}.toml(endpoints); isBucketPath(trim(path)) && !list.empty()) {
            text += fmt::format(
                "endpoint = {}\n# Keys come from the AWS variables and files.\n# profile = \"vendor\"\n", list);
        }
        text += '\n';
    }
    text += middle;
    for (const Offer& offer : answers.workloads) {
        text = withWorkload(text, offer, shrinkValue(answers.shrink));
    }
    return text;
}

} // namespace fg
