#pragma once

#include "core/wire/json_time.h"
#include "core/wire/peer_messages.h"

namespace fg::wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listen, id, stream, interface, beyondLoopback)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listening, id, interface, address, port, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PeerLink, role, host, address, port, ours, theirs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Join, id, stream, links, nodes, payload, patience)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Joined, id, problem)

} // namespace fg::wire
