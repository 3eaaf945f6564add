#pragma once

#include "core/wire/fault_messages.h"
#include "core/wire/json_time.h"

namespace fg::wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inject, id, trial, zero, from, until, start, stop, interface, candidate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FaultNews, id, made, from, undone, until, over, problem)

} // namespace fg::wire
