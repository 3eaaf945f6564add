#pragma once

#include "core/wire/json_time.h"
#include "core/wire/watch_messages.h"

namespace fg {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Endpoint, name, url, metrics, queue, queueLimit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probing, enabled, every, sudo, without, dcgm, endpoints)

namespace wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Watch, id, zero, from, until, path, isServer, probing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unwatch, at)

} // namespace wire
} // namespace fg
