#include "agents/loaded/bucket/meeting.h"

#include "agents/data/manifest.h"
#include "agents/loaded/bucket/tasks.h"
#include "agents/session/meeting.h"
#include "core/measure/hash.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// New for each run, so that a copy of a bucket cannot pass for the real one.
std::string signName(std::uint64_t token)
{
    return fmt::format("{}shared-{:016x}", BucketSpace::scratch, token);
}

/// A sign holds the manifest of its node's dataset, so one request shows both.
std::string signText(const Dataset* dataset, std::uint64_t key)
{
    return Manifest{dataset != nullptr ? dataset->shape : DatasetShape{}, key}.text();
}

} // namespace

std::optional<std::vector<wire::Peer>> meetInSpaces(BucketSpace& space, const Dataset* own, Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Looking for the other nodes' objects");
    const wire::Paused offer{.token = randomWord(), .key = own != nullptr ? own->key : 0};
    space.errands().put(space.keyOf(signName(offer.token)), signText(own, offer.key));
    std::vector<wire::Peer> peers = confer(offer, task).peers;
    const auto unseen = std::ranges::find_if(peers, [&](const wire::Peer& peer) {
        effort.advance({});
        const std::string key = BucketSpace::prefixOf(space.link(), peer.node) + signName(peer.token);
        return space.errands().get(key, sectorSize) != signText(own, peer.key);
    });
    const bool seesAll = unseen == peers.end();
    const auto place = static_cast<std::uint64_t>(seesAll ? 0 : unseen - peers.begin());
    const bool shared = confer({.seesAll = seesAll, .unseen = place}, task).shared;
    return shared ? std::optional(std::move(peers)) : std::nullopt;
}

void meetInBucket(const wire::Meet& request, Task& task)
{
    BucketLink link(request.target);
    BucketSpace space(link, request.target.node, task.effort());
    if (request.nodes > 1) {
        std::ignore = meetInSpaces(space, nullptr, task);
    }
}

} // namespace fg
