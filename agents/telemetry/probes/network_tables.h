#pragma once

#include "agents/telemetry/probes/network_stack.h"

// The kernel's tables of interfaces, addresses and queues, through netlink.
namespace fg {

std::vector<NetLink> askForLinks();
/// Bytes per second of the token bucket at the root of an interface's queues, or 0.
std::uint64_t askForShapedRate(int index);

} // namespace fg
