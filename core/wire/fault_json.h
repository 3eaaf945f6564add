#pragma once

#include "core/wire/fault_messages.h"
#include "core/wire/json_time.h"

namespace fg::wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inject, id, from, until, start, stop, interface)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FaultNews, id, at, undone, problem)

} // namespace fg::wire
