#include "core/conduct/meeting.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

Meeting::Meeting(Cluster& cluster, const NodeSet& nodes, Cluster::Question opening)
    : cluster_(cluster), nodes_(nodes), question_(std::move(opening)), problems_(nodes.size())
{
    question_.id = cluster.newId();
    question_.allOrNothing = true;
}

template <class Answer>
std::vector<Answer> Meeting::hear()
{
    std::vector<Answer> answers;
    if (!std::ranges::all_of(problems_, &std::string::empty)) {
        return answers;
    }
    std::vector<Cluster::Reply<Answer>> replies = cluster_.ask<Answer>(nodes_, question_);
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        problems_[place] = replies[place].problem;
        if (std::optional<Answer>& answer = replies[place].answer) {
            answers.push_back(std::move(*answer));
        }
    }
    return answers.size() == nodes_.size() ? answers : std::vector<Answer>{};
}

void Meeting::proceedWith(wire::Proceed word)
{
    word.id = question_.id;
    question_.request = [word = std::move(word)](std::size_t /*place*/, std::uint64_t /*id*/) { return word; };
}

void Meeting::findWhetherShared(bool required)
{
    const auto nodeAt = [&](std::size_t place) { return cluster_.plan().nodes[nodes_[place % nodes_.size()]]; };
    std::vector<wire::Peer> peers;
    for (const wire::Paused& paused : hear<wire::Paused>()) {
        peers.push_back({question_.candidate->workspaceOf(nodeAt(peers.size())), paused.token, paused.key});
    }
    proceedWith({.peers = std::move(peers)});
    const std::vector<wire::Paused> views = hear<wire::Paused>();
    proceedWith({.shared = std::ranges::all_of(views, &wire::Paused::seesAll)});
    for (std::size_t place = 0; required && place < views.size(); ++place) {
        if (!views[place].seesAll) {
            problems_[place] = fmt::format(
                "cannot share files in {}: those of {} are not to be seen there, and the workload needs one path for "
                "all nodes. {} and without {{host}}, or let each node keep its own files.",
                question_.candidate->path, nodeAt(views[place].unseen).host,
                question_.candidate->bucket ? "Give every node a key that reads the whole prefix, at the same store"
                                            : "Mount the same storage there on every node, for the same user");
        }
    }
}

void Meeting::align()
{
    hear<wire::Paused>();
    proceedWith({});
}

void Meeting::introduce()
{
    hear<wire::Paused>();
    std::vector<wire::Peer> peers(nodes_.size());
    std::ranges::transform(nodes_, peers.begin(),
                           [&](std::size_t node) { return wire::Peer{cluster_.plan().nodes[node].host}; });
    proceedWith({.peers = std::move(peers)});
}

std::vector<wire::Ready> Meeting::awaitReady()
{
    return hear<wire::Ready>();
}

} // namespace fg
