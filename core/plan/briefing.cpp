#include "core/plan/briefing.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/reach_reader.h"
#include "core/plan/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::string meansText(const Plan& plan, const PlannedFault& fault)
{
    if (fault.by == PlannedFault::By::Operator) {
        return "by hand";
    }
    return fmt::format("{} on {}", fault.by == PlannedFault::By::Commands ? "by command" : fault.interface + " down",
                       fault.host ? plan.nodes[*fault.host].host : "the first node");
}

/// Empty if all candidates have as many nodes there.
std::string unevennessAt(const Plan& plan, Scale scale)
{
    std::map<std::size_t, std::vector<std::string>, std::greater<>> byCount;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        byCount[plan.nodesAt(scale, candidate).size()].push_back(plan.candidates[candidate].name);
    }
    if (byCount.size() == 1) {
        return "";
    }
    std::vector<std::string> parts;
    parts.reserve(byCount.size());
    for (const auto& [count, names] : byCount) {
        parts.push_back(fmt::format("{} for {}", count == 0 ? "too few" : plural(count, "node"), join(names, ", ")));
    }
    const std::size_t fewest = byCount.rbegin()->first;
    return fmt::format(
        "The scale {} has {}{}", quote(nameOf(scale)), join(parts, ", and "),
        fewest == 0 ? ". Those with too few leave it out, so they cannot be compared there."
                    : fmt::format(". Those runs cannot be compared. For runs that can, use {} in scales.", fewest));
}

} // namespace

std::vector<const NamedWorkload*> scenariosOf(const Plan& plan)
{
    std::vector<const NamedWorkload*> scenarios;
    for (const NamedWorkload& workload : plan.workloads) {
        if (workload.scenario && workload.scenario->kind != ScenarioPart::Kind::Alone) {
            scenarios.push_back(&workload);
        }
    }
    return scenarios;
}

std::string conditionsText(const Plan& plan, const ScenarioPart& part)
{
    if (const std::optional<PlannedFault>& fault = part.fault) {
        return fmt::format("{} at {} for {}{}", meansText(plan, *fault), spell(fault->at), spell(fault->lasts),
                           fault->recoverWithin ? ", to recover within " + spell(*fault->recoverWithin) : "");
    }
    return fmt::format("beside {} on {}", part.beside,
                       part.besideNodes.empty() ? "the same nodes" : hostsText(plan, part.besideNodes));
}

std::string reachText(const Node& node)
{
    const Reach& reach = node.reach;
    if (node.host == "local") {
        return "this machine";
    }
    return fmt::format("{}{}{}", nameOf(reach.by), reach.job.empty() ? "" : ", job " + reach.job,
                       reach.via.empty() ? "" : ", via " + reach.via);
}

std::string hostsText(const Plan& plan, std::span<const std::size_t> nodes)
{
    std::vector<std::string> hosts;
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        if (place < 3 || place + 1 == nodes.size()) {
            hosts.push_back(plan.nodes[nodes[place]].host);
        } else if (place == 3) {
            hosts.emplace_back("…");
        }
    }
    return join(hosts, ", ");
}

std::vector<std::string> unevenScales(const Plan& plan)
{
    std::set<Scale> scales;
    for (const NamedWorkload& workload : plan.workloads) {
        std::ranges::copy(scalesOf(plan, workload), std::inserter(scales, scales.end()));
    }
    scales.erase({Scale::Kind::Each});
    std::vector<std::string> sentences;
    for (const Scale scale : scales) {
        if (std::string sentence = unevennessAt(plan, scale); !sentence.empty()) {
            sentences.push_back(std::move(sentence));
        }
    }
    return sentences;
}

} // namespace fg
