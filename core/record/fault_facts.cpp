#include "core/record/fault_facts.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

// Under the scenario's prefix, which no agent may use.
constexpr const char* byFact = "scenario.fault.by";
constexpr const char* atFact = "scenario.fault.at_ns";
constexpr const char* lastsFact = "scenario.fault.lasts_ns";
constexpr const char* withinFact = "scenario.fault.recover_within_ns";
constexpr const char* beganFact = "scenario.fault.began_ns";
constexpr const char* endedFact = "scenario.fault.ended_ns";

constexpr auto means = std::to_array<std::string_view>({"operator", "commands", "interface"});

std::optional<Duration> timeIn(const RunNode& node, const char* name)
{
    constexpr double longest = 1e17;
    const std::optional<double> number = node.number(name);
    return number && *number >= 0 && *number < longest ? std::optional(Duration(std::llround(*number))) : std::nullopt;
}

} // namespace

Facts factsOf(const StoredFault& fault)
{
    Facts facts{{byFact, std::string(means.at(static_cast<std::size_t>(fault.by)))}};
    for (const auto& [name, time] : {std::pair(atFact, std::optional(fault.at)),
                                     {lastsFact, fault.lasts},
                                     {withinFact, fault.recoverWithin},
                                     {beganFact, fault.began},
                                     {endedFact, fault.ended}}) {
        if (time) {
            facts[name] = std::to_string(time->count());
        }
    }
    return facts;
}

std::optional<StoredFault> faultOf(const Run& run)
{
    if (run.nodes.empty()) {
        return std::nullopt;
    }
    const RunNode& node = run.nodes.front();
    const std::optional<Duration> at = timeIn(node, atFact);
    const std::optional<Duration> lasts = timeIn(node, lastsFact);
    if (!at || !lasts) {
        return std::nullopt;
    }
    const auto* by = std::ranges::find(means, node.fact(byFact));
    return StoredFault{.by = by == means.end() ? StoredFault::By::Operator
                                               : static_cast<StoredFault::By>(by - means.begin()),
                       .at = *at,
                       .lasts = *lasts,
                       .recoverWithin = timeIn(node, withinFact),
                       .began = timeIn(node, beganFact),
                       .ended = timeIn(node, endedFact)};
}

} // namespace fg
