#include "core/analysis/caveats/rules.h"
#include "core/record/data_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::caveat {

Message sourcesDiffer(const Result& result)
{
    const std::vector<RunNode>& nodes = result.run.nodes;
    const auto other = std::ranges::find_if(nodes, [&](const RunNode& node) {
        return node.fact(fact::sourceDigest) != nodes.front().fact(fact::sourceDigest);
    });
    if (other == nodes.end()) {
        return std::nullopt;
    }
    return fmt::format("The files in source differ in name or size between {} ({} files) and {} ({}), so each node "
                       "read its own as a whole dataset. If they should be the same, check the mounts or the copies.",
                       nodes.front().host, nodes.front().fact(fact::datasetFiles), other->host,
                       other->fact(fact::datasetFiles));
}

Message stagedFromMemory(const Result& result)
{
    for (const RunNode& node : result.run.nodes) {
        if (const double percent = node.number(fact::stagingCachedPercent).value_or(0); percent > 10) {
            return fmt::format("{:.0f}% of the dataset stayed in the page cache of {}, so the staging time is too "
                               "short. Use a path whose cache can be emptied.",
                               percent, node.host);
        }
    }
    return std::nullopt;
}

} // namespace fg::caveat
