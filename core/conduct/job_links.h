#pragma once

#include "core/wire/peer_messages.h"

#include <span>

namespace fg {

/// Each node's links, by place: a tree with the first node at its root and at most eight children to a node, and if
/// asked a ring in the nodes' order. Every link has new secrets.
std::vector<std::vector<wire::PeerLink>> linksAmong(std::span<const std::string> hosts,
                                                    std::span<const wire::Listening> ports, bool withRing);

} // namespace fg
