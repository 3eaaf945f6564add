#include "core/analysis/participants.h"

#include "core/record/absence_facts.h"
#include "core/record/scales.h"

#include <algorithm>

namespace fg {

std::size_t nodesMissingFrom(const Run& run)
{
    constexpr double most = 1e9;
    const double absent = run.nodes.empty() ? 0 : run.nodes.front().number(fact::nodesLeftOut).value_or(0);
    if (absent < 1 || absent > most) {
        return 0;
    }
    const bool isWhole = run.scale == "node" || run.scale == eachAlone || nodeCountIn(run.scale) == run.nodes.size();
    // What is left of a slice may be just a smaller scale, which then stands for it.
    return isWhole && !standsFor(run, "slice") ? 0 : static_cast<std::size_t>(absent);
}

std::size_t workingNodes(const Run& run)
{
    const bool onFirst = run.nodes.size() > 1 && run.lead().kind == "command" && run.lead().setting("on") != "every";
    return onFirst ? 1 : run.nodes.size();
}

bool onOtherClients(const Run& one, const Run& other)
{
    const std::vector<std::string> own = one.hosts();
    const std::vector<std::string> theirs = other.hosts();
    return !std::ranges::includes(own, theirs) && !std::ranges::includes(theirs, own);
}

} // namespace fg
