#pragma once

#include "agents/telemetry/probes/network_stack.h"
#include "core/record/run.h"

namespace fg {

/// The part of hardwareFacts() that is about network interfaces.
void describeInterfaces(const std::string& root, NetworkStack& stack, Facts& facts);

} // namespace fg
