#include "core/analysis/caveats/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::caveat {

Message nullEngine(const Result& result)
{
    if (!usesNullEngine(result.run)) {
        return std::nullopt;
    }
    return "The null engine touches no storage, so these figures are the agent's own. Leave engine out to measure the "
           "candidate.";
}

Message notMounted(const Result& result)
{
    return missingMount(result.run.nodes);
}

Message uncheckedData(const Result& result)
{
    const auto zeroesOn = [](const RunNode& node) { return node.number(fact::deviceZeroPercent); };
    const RunNode& node = *std::ranges::max_element(result.run.nodes, {}, zeroesOn);
    const std::optional<double> zeroes = zeroesOn(node);
    if (!zeroes || usesNullEngine(result.run)) {
        return std::nullopt;
    }
    const std::string doubt =
        *zeroes >= 10
            ? fmt::format("About {:.0f}% of the device on {} holds only zeroes. A drive can answer for blocks "
                          "that were never written without reading anything, so these figures may be far too "
                          "good.",
                          *zeroes, node.host)
            : fmt::format("The device on {} was read as it was found, so wrong data would have gone unseen.",
                          node.host);
    return doubt + " If its data can go, name its serial in `disposable`, so that it is filled and checked.";
}

Message writesUnverified(const Result& result)
{
    if (result.run.state != RunState::Complete || usesNullEngine(result.run)) {
        return std::nullopt;
    }
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const Interval& own = result.nodes[node];
        if (completedIn(own, "write") > 0 && counterIn(own, readBackCounter).value_or(0) == 0) {
            return fmt::format("None of the writes of {} could be read back at the end, so storage that drops writes "
                               "would have gone unseen. Check that it still answers reads, then exclude this run and "
                               "run the plan again.",
                               result.run.nodes[node].host);
        }
    }
    return std::nullopt;
}

} // namespace fg::caveat
