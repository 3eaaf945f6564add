#pragma once

#include "core/wire/json_time.h"
#include "core/wire/peer_messages.h"

namespace fg::wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listen, id, stream, interface, secret)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listening, id, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Join, id, stream, node, addresses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Joined, id)

} // namespace fg::wire
