#include "core/conduct/scratch.h"

#include "core/conduct/reporting.h"

namespace fg {

std::vector<std::string> removeScratch(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate,
                                       bool localDisks, const std::function<void(const wire::Progress&)>& onProgress)
{
    NodeProblems problems;
    // The first node holds the area that all use, and the others' requests may be in flight until they have answered.
    for (const NodeSet& turn : {NodeSet(nodes.begin() + 1, nodes.end()), NodeSet{nodes.front()}}) {
        const auto request = [&](std::size_t place, std::uint64_t id) {
            wire::Target target = targetOf(candidate, cluster.plan().nodes[turn[place]]);
            target.scratch = localDisks ? target.scratch : "";
            return wire::Clean{.id = id, .target = target, .scratchOnly = true};
        };
        const auto replies = cluster.ask<wire::Cleaned>(turn, {.request = request,
                                                               .candidate = &candidate,
                                                               .patience = 2min,
                                                               .onProgress = onProgress,
                                                               .patienceAfterStop = 3500ms});
        for (std::size_t place = 0; place < turn.size(); ++place) {
            const bool lost = cluster.lossOf(turn[place]) != nullptr;
            problems.add(cluster.plan().nodes[turn[place]].host, lost ? "it is out of reach." : replies[place].problem);
        }
    }
    return problems.lines();
}

} // namespace fg
